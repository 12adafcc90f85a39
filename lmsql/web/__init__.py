"""The workbench: a thin front on the library, for a browser on the same machine."""
