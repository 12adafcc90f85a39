"""The file that a command draws its chart in, with no browser and no network."""

import html
import json
import re
from dataclasses import dataclass
from pathlib import Path

from lmsql.core.errors import in_a_shell, option, require
from lmsql.core.escaping import one_line
from lmsql.core.notices import notice
from lmsql.core.options import ChartOptions
from lmsql.core.outputs import output_file
from lmsql.engine.session import Session
from lmsql.output.charts.drawing import Chart
from lmsql.output.charts.layout import as_svg, laid_out, sized
from lmsql.output.charts.size import Size
from lmsql.output.formats import CHART_SUFFIXES, PAGE_SUFFIXES, suffix_of

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>svg {{ display: block; margin: 2em auto; max-width: 100%; height: auto }}</style>
{svg}
</html>
"""
_DOTS_PER_INCH = 300


@dataclass(frozen=True)
class Figure:
    path: Path
    title: str | None = None
    size: Size | None = None

    @classmethod
    def taken_from(
        cls, session: Session, options: ChartOptions, also: tuple[str, ...] = ()
    ) -> "Figure | None":
        """Remove the chart's options from a command's, and refuse bad ones before the work.

        `also` are the suffixes of files that the command writes itself.
        """
        chart = options.pop("chart", None)
        title, size = options.pop("title", None), options.pop("size", None)
        suffix = "" if chart is None else suffix_of(Path(chart))
        require(
            chart is None or suffix in CHART_SUFFIXES + also,
            f"A chart's name must end in .svg, .png, .pdf, .html or .vl.json, unlike "
            f"'{Path(chart or '').name}'.",
        )
        require(
            suffix in CHART_SUFFIXES or (title, size) == (None, None),
            f"{option('title')} and {option('size')} are for a chart. Draw one with "
            f"{option('chart', 'figure.pdf')}.",
        )
        parsed = None if size is None else Size.of(size)
        return None if chart is None else cls(session.output(chart), title, parsed)

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)

    def draw(self, chart: Chart) -> None:
        chart = dict(chart)
        heading = chart.pop("title", {})
        if self.title is not None:
            heading = {"offset": 14, **heading, "text": one_line(self.title)}
        if heading.get("text"):
            chart["title"] = heading
        spec = sized(chart, self.size) if self.size else laid_out(chart)
        if note := spec.get("usermeta", {}).get("note"):
            notice(note + in_a_shell(f" A larger {option('size')} names more."))
        if self.suffix == ".vl.json":
            self.write(json.dumps(spec, indent=2, ensure_ascii=False).encode())
        elif self.suffix in (".png", ".pdf"):
            self.write(self._printed(as_svg(spec)))
        else:
            svg, name = self._resized(as_svg(spec)), heading.get("text") or self.path.stem
            if self.suffix in PAGE_SUFFIXES:
                svg = _PAGE.format(title=html.escape(name), svg=svg)
            self.write(svg.encode())

    def write(self, content: bytes) -> None:
        with output_file(self.path) as file:
            file.write(content)

    def _printed(self, svg: str) -> bytes:
        """vl-convert takes a pixel for a point, of which an inch has 72."""
        import vl_convert

        if self.suffix == ".pdf":
            return vl_convert.svg_to_pdf(self._resized(svg, 72 / 96))
        if self.size is None or self.size.unit == "px":
            return vl_convert.svg_to_png(self._resized(svg), scale=1 if self.size else 2)
        # It rounds the number of dots down, which would lose one to an inexact product.
        return vl_convert.svg_to_png(self._resized(svg, 1.00001 * 72 / 96), ppi=_DOTS_PER_INCH)

    def _resized(self, svg: str, scale: float = 1) -> str:
        """The drawing keeps its own coordinates, in its viewBox."""
        if self.size is None:
            return svg
        sides = f'width="{self.size.width * scale:g}" height="{self.size.height * scale:g}"'
        return re.sub(r'width="\S+" height="\S+"', sides, svg, count=1)
