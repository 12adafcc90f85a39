"""Each term's rates as a row of bars, one character for each period."""

import math

import polars as pl
from rich.cells import cell_len, set_cell_size

from lmsql.core.escaping import one_line
from lmsql.report.charts.trends import Axis
from lmsql.report.citations import period_citations, shortened
from lmsql.report.terminal.screen import Screen

# The first is a rate of 0. A period with no text is a space.
_BARS = "_▁▂▃▄▅▆▇█"
_LONGEST_NAME = 20


def small_plot(table: pl.DataFrame, screen: Screen | None) -> str:
    """Nothing for categories, which have no order."""
    periods = table["period"].unique(maintain_order=True).to_list() if "period" in table else []
    if len(periods) < 2 or any(isinstance(p, str) and not p[:-3].isdigit() for p in periods):
        return ""
    axis = Axis("", 1 / 12 if isinstance(periods[0], str) else None)
    runs = axis.runs([axis.place(period) for period in periods])
    parts = table.partition_by("term", maintain_order=True)
    names = [one_line(own["term"][0]) for own in parts]
    margin = min(max(map(cell_len, names)), _LONGEST_NAME)
    room = max((screen or Screen(80)).width - margin - 22, 10)
    # With too many periods, each bar pools a few.
    pooled, wide = (
        -(-(len(periods) + runs[-1]) // room),
        min(max(room // (len(periods) + runs[-1]), 1), 2),
    )
    cells = [(place + run) // pooled for place, run in enumerate(runs)]
    lines = [""]
    for name, own in zip(names, parts, strict=True):
        sums = own.group_by(cell=pl.Series(cells)).agg(
            pl.col("count").sum() * 1e6 / pl.col("words").sum()
        )
        rates = dict(sums.rows())
        most = max(rates.values())
        bars = "".join(
            (_BARS[math.ceil(8 * rates[cell] / (most or 1) - 1e-9)] if cell in rates else " ")
            * wide
            for cell in range(cells[-1] + 1)
        )
        lines.append(f"{set_cell_size(name, margin)}  {bars}  up to {most:,.0f}")
    cited = period_citations(table)
    first, last = (shortened(cited.get(periods[k], str(periods[k])), room // 2) for k in (0, -1))
    lines.append(
        f"{'':{margin}}  {first} {last:>{max(len(bars) - len(first) - 1, 0)}}  per million"
    )
    return "\n".join(lines) + "\n"
