"""The first release had this name here, and tests/promises imports it from here."""

from lmsql.catalog.views import views as views
