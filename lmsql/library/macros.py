"""The first release had this name here, and tests/promises imports it from here."""

from lmsql.catalog.macros import MACROS as MACROS
