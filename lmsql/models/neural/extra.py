"""PyTorch and `transformers` are an extra, so the modules that import them load only on use."""

import importlib.util

from lmsql.core.errors import LmsqlError


def require_extra() -> None:
    if not all(importlib.util.find_spec(package) for package in ("torch", "transformers")):
        raise LmsqlError(
            "A neural model needs the extra `neural`, which brings PyTorch. "
            "In lmsql's folder: pip install '.[neural]'"
        )
