import polars as pl
from rich.cells import cell_len

from lmsql.output.formats import Screen
from lmsql.output.terminal.concordance import aligned_lines


def test_matches_line_up_and_lines_fit():
    sides = ["", "北京" * 30, "a\x1b[2J ", "e\u0301 " * 40]
    frame = pl.DataFrame(
        {"sentence": [1, 20, 300, 4], "before": sides, "match": "X", "after": sides}
    ).with_columns(citation=pl.Series(sides))
    lines = [line.rstrip("\n") for line in aligned_lines(frame, Screen(40))]
    assert len({cell_len(line.partition("X")[0]) for line in lines}) == 1
    assert max(map(cell_len, lines)) == 40
    assert "\x1b" not in "".join(lines)
