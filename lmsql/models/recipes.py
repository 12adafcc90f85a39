"""The first release had this name here, and tests/promises imports it from here."""

from lmsql.models.ngram.settings import TrainOptions as TrainOptions
