"""Importing a module in the background, while Polars or DuckDB works without the GIL."""

import importlib
import sys
import threading


def preload(module: str) -> None:
    if module not in sys.modules:
        threading.Thread(target=importlib.import_module, args=[module]).start()
