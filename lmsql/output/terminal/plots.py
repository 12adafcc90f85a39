"""Plots in characters: train against dev perplexity, and a row of bars for each term of a trend."""

import itertools
import math
from collections.abc import Callable, Sequence

import polars as pl
from rich.cells import cell_len, set_cell_size

from lmsql.core.escaping import one_line
from lmsql.output.charts.curve import Curve
from lmsql.output.charts.trends import Axis
from lmsql.output.citations import period_citations, shortened
from lmsql.output.formats import Screen

_ROWS, _COLUMNS, _FEWEST_COLUMNS = 16, 64, 16
_ROWS_PER_LABEL = 3
# A Braille character is two dots wide and four high.
_ACROSS, _DOWN = 2, 4
# The marks tell the lines apart where there is no colour.
_STYLES = {"train": ("○", 32), "dev": ("●", 166)}
_BEST = "◆"

# The first is a rate of 0. A period with no text is a space.
_BARS = "_▁▂▃▄▅▆▇█"
_LONGEST_NAME = 20


def curve_plot(curve: Curve, screen: Screen | None) -> str:
    figures = [figure for points in curve.lines.values() for _, figure in points]
    if len(curve.values) < 2 or not figures:
        return ""
    screen = screen or Screen(80)
    least, most = min(figures), max(figures)
    if math.isclose(least, most):
        least, most = least / 2, most * 2
    labels = {
        row: _figure(least * (most / least) ** (row / (_ROWS - 1)))
        for row in range(0, _ROWS, _ROWS_PER_LABEL)
    }
    margin = max(map(len, labels.values()))
    width = max(min(_COLUMNS, screen.width - margin - 3), _FEWEST_COLUMNS)
    across = _placing(curve.values[0], curve.values[-1], width, curve.is_wide)
    cells = _cells(curve, width, across, _placing(least, most, _ROWS, True), screen)

    legend = "  ".join(
        _coloured(f"{mark} {name}", name, screen) for name, (mark, _) in _STYLES.items()
    )
    lines = ["", f"{screen.bold('Perplexity')} {screen.dim('(known words, log scale)')}  {legend}"]
    for row in reversed(range(_ROWS)):
        axis = f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}"
        drawn = "".join(cells.get((column, row), " ") for column in range(width))
        lines.append(screen.dim(axis) + drawn.rstrip())
    ticks = {int(across(value)): curve.formatted(value) for value in curve.values}
    rule = "".join("┬" if column in ticks else "─" for column in range(width))
    title = curve.x_title + (" (log scale)" if curve.is_wide else "")
    lines += [
        screen.dim(f"{'':{margin}} └{rule}"),
        _tick_labels(ticks, margin + 2, width),
        screen.dim(" " * (margin + 2) + title.center(width).rstrip()),
        f"{_coloured(_BEST, 'dev', screen)} {curve.verdict}" if curve.best else curve.verdict,
    ]
    return "\n".join(lines) + "\n"


def _placing(least: float, most: float, cells: int, is_log: bool) -> Callable[[float], float]:
    """From a value to its place in cells. The ends fall in the middle of the first and the last."""
    scale: Callable[[float], float] = math.log if is_log else float
    span = scale(most) - scale(least)
    return lambda value: 0.5 + (cells - 1) * (scale(value) - scale(least)) / span


def _cells(
    curve: Curve,
    width: int,
    across: Callable[[float], float],
    up: Callable[[float], float],
    screen: Screen,
) -> dict[tuple[int, int], str]:
    """What is drawn at each column and row, from the bottom left. Marks lie over lines."""
    strokes, marks = {}, {}
    for name, points in curve.lines.items():
        places = [(across(value), up(figure)) for value, figure in points]
        for row, characters in enumerate(_stroke(places, width)):
            for column, character in enumerate(characters):
                if character.strip(" \u2800"):
                    strokes[column, row] = _coloured(character, name, screen)
        for point, (x, y) in zip(points, places, strict=True):
            mark = _BEST if name == "dev" and point == curve.best else _STYLES[name][0]
            marks[int(x), int(y)] = _coloured(mark, name, screen)
    return strokes | marks


def _stroke(places: Sequence[tuple[float, float]], width: int) -> list[str]:
    from plotille import Canvas

    canvas = Canvas(width, _ROWS, xmax=width, ymax=_ROWS)
    # The canvas rounds to the nearest dot, and a cell's dots start at its corner.
    dots = [(x - 0.5 / _ACROSS, y - 0.5 / _DOWN) for x, y in places]
    for start, end in itertools.pairwise(dots):
        canvas.line(*start, *end)
    return str(canvas.plot(linesep="\n")).split("\n")[::-1]


def _tick_labels(ticks: dict[int, str], indent: int, width: int) -> str:
    line = ""
    for column, label in ticks.items():
        start = max(indent + min(column - len(label) // 2, width - len(label)), 0)
        if not line or start > len(line):
            line = line.ljust(start) + label
    return line


def _figure(perplexity: float) -> str:
    return f"{perplexity:,.0f}" if 100 <= perplexity < 1e7 else f"{perplexity:.3g}"


def _coloured(text: str, name: str, screen: Screen) -> str:
    return f"\x1b[38;5;{_STYLES[name][1]}m{text}\x1b[0m" if screen.styled else text


def small_plot(table: pl.DataFrame, screen: Screen | None) -> str:
    """Nothing for categories, which have no order."""
    periods = table["period"].unique(maintain_order=True).to_list() if "period" in table else []
    if "label" in table and periods:
        table = table.with_columns(term=pl.format("{}: {}", "term", "label"))
        periods.sort()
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
    cell_of, lines = dict(zip(periods, cells, strict=True)), [""]
    for name, own in zip(names, parts, strict=True):
        sums = own.group_by(cell=pl.Series([cell_of[each] for each in own["period"]])).agg(
            (pl.col("per_million") * pl.col("words")).sum() / pl.col("words").sum()
        )
        rates = dict(sums.rows())
        # Weights may sum to less than 0.
        least, most = min(0, *rates.values()), max(rates.values())
        heights = {cell: (rate - least) / (most - least or 1) for cell, rate in rates.items()}
        bars = "".join(
            (_BARS[math.ceil(8 * heights[cell] - 1e-9)] if cell in rates else " ") * wide
            for cell in range(cells[-1] + 1)
        )
        start = f"{least:,.0f} " if least else ""
        lines.append(f"{set_cell_size(name, margin)}  {bars}  {start}up to {most:,.0f}")
    cited = period_citations(table)
    first, last = (shortened(cited.get(periods[k], str(periods[k])), room // 2) for k in (0, -1))
    lines.append(
        f"{'':{margin}}  {first} {last:>{max(len(bars) - len(first) - 1, 0)}}  per million"
    )
    return "\n".join(lines) + "\n"
