from collections.abc import Callable

import pytest

from lmsql.output.destination import Result, emit
from lmsql.output.formats import Format


@pytest.fixture
def printed(capsysbinary: pytest.CaptureFixture[bytes]) -> Callable[..., str]:
    """What a result puts on standard output when that is a pipe."""

    def print_result(result: Result, format: Format | None = None) -> str:
        emit(result, format, None)
        return capsysbinary.readouterr().out.decode()

    return print_result
