"""The values and frames of NumPy and pandas, in forms that DuckDB and Polars read rightly.

Neither library is imported unless the caller has given one of its objects.
"""

import sys
from collections.abc import Set
from contextlib import suppress
from typing import Any


def plain_number(value: Any) -> Any:
    """One of NumPy's numbers or booleans as Python's, which SQL and the manifest can hold."""
    numpy = sys.modules.get("numpy")
    is_numpy = numpy and isinstance(value, numpy.integer | numpy.floating | numpy.bool_)
    return value.item() if is_numpy and value.dtype.kind != "m" else value


def plain_parameter(value: Any) -> Any:
    """The same, and a set or a column of a frame as a list."""
    is_column = len(getattr(value, "shape", ())) == 1 and type(value).__module__ != "numpy"
    if is_column or isinstance(value, list | tuple | Set):
        return [plain_parameter(each) for each in value]
    return plain_number(value)


def plain_frame(data: Any) -> Any:
    """A pandas frame with its index as columns, unless that only numbers the rows.

    Anything else is returned as it is.
    """
    pandas = sys.modules.get("pandas")
    if not (pandas and isinstance(data, pandas.DataFrame | pandas.Series)):
        return data
    frame = data.to_frame() if isinstance(data, pandas.Series) else data.copy(deep=False)
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        if name is None and labels.dtype.kind not in "iu" and len(labels):
            name = f"level_{level}" if frame.index.nlevels > 1 else "index"
        if name is not None and name not in frame.columns:
            frame[name] = labels
    for place, (_, column) in enumerate(list(frame.items())):
        if _needs_text(pandas, column):
            frame.isetitem(place, column.astype("string"))
    return frame


def _needs_text(pandas: Any, column: Any) -> bool:
    """Arrow has a period only as its number since 1970, and no column of both words and numbers."""
    import pyarrow as pa

    values = column.cat.categories if column.dtype == "category" else column
    kind = pandas.api.types.infer_dtype(values)
    if not kind.startswith("mixed"):
        return kind in ("period", "interval")
    with suppress(pa.ArrowException):
        pa.array(values, from_pandas=True)
        return False
    return True
