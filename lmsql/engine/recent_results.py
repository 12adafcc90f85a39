"""Small results of recent queries. Planning such a query takes DuckDB longer than running it.

A query names the files that it reads, and those never change, so its text decides its result.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable

from lmsql.core.parameters import DataFrame

_MOST_RESULTS, _MOST_BYTES = 100, 100_000
_results: OrderedDict[str, DataFrame] = OrderedDict()
_lock = threading.Lock()


def remembered(query: str, run: Callable[[], DataFrame]) -> DataFrame:
    with _lock:
        if query in _results:
            _results.move_to_end(query)
            return _results[query].clone()
    result = run()
    if len(query) + result.estimated_size() <= _MOST_BYTES:
        with _lock:
            _results[query] = result.clone()
            if len(_results) > _MOST_RESULTS:
                _results.popitem(last=False)
    return result
