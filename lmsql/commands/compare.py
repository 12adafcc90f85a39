"""A whole comparison of texts, as tables or as a page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

from lmsql.analysis.comparison.cross_perplexity import HeldOutModels
from lmsql.analysis.comparison.keyword_sections import PHRASE_LENGTHS
from lmsql.analysis.comparison.lookup import word_lookup
from lmsql.analysis.comparison.result import Comparison
from lmsql.analysis.comparison.scripts import CommandLines
from lmsql.analysis.comparison.sections import Sections
from lmsql.analysis.comparison.word_sections import WordSections
from lmsql.analysis.sides import open_sides
from lmsql.commands.choosing import EVERY, SecondWhere, SideNames, Where, chosen_sides
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, Order, SampleBy, Seed, Stopwords, TextNames, TokenUnit
from lmsql.core.choices import Punctuation, Section, TokenSelection, choose
from lmsql.core.errors import option, require
from lmsql.core.notices import notice, recording
from lmsql.core.options import PUNCTUATION_HELP, LoadAndChartOptions, LoadOptions
from lmsql.core.outputs import check_inputs
from lmsql.core.parameters import Argument, Keyword, Location, Option, flattened
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.session import Session
from lmsql.models.ngram.settings import CountSettings
from lmsql.output.charts.figure import Figure
from lmsql.output.formats import PAGE_SUFFIXES

_Section = Annotated[str | None, Option("Give only one table.", choices=Section)]
_After = Annotated[
    str | None,
    Option("The history for next words.", "WORDS", unset="the, or a language's commonest word"),
]
_Top = Annotated[int, Option("How many rows to show in each list; 0 is all.", least=0)]
_Terms = Annotated[
    str | Sequence[str] | None,
    Option("Words or phrases to follow through each text.", "WORD,...", repeats=True),
]
_Marks = Annotated[
    str | None,
    Option(PUNCTUATION_HELP, choices=Punctuation, unset="break for lists, keep for models"),
]
_Lookup = Annotated[bool, Keyword("Add what the report's search needs.")]
_Length = Annotated[
    int | None, Option("How many words a key phrase has.", least=2, most=5, unset="2 or 3")
]
_Subjects = Annotated[
    Sequence[str] | None, Keyword("Which documents each side has, in the report's words.")
]


class _ReportOptions(LoadOptions, total=False):
    where: Where
    against_where: SecondWhere
    group_by: GroupBy
    sample_by: SampleBy
    section: _Section
    after: _After
    top: _Top
    terms: _Terms
    n: _Length
    stopwords: Stopwords
    order: Order
    seed: Seed
    unit: TokenUnit
    punctuation: _Marks
    lookup: _Lookup
    names: SideNames
    subjects: _Subjects


@command()
def compare(
    session: Session,
    *texts: TextNames,
    where: Where = None,
    against_where: SecondWhere = None,
    group_by: GroupBy = None,
    sample_by: SampleBy = None,
    section: _Section = None,
    after: _After = None,
    top: _Top = 10,
    terms: _Terms = None,
    n: _Length = None,
    stopwords: Stopwords = None,
    order: Order = 3,
    seed: Seed = 0,
    unit: TokenUnit = "word",
    punctuation: _Marks = None,
    lookup: _Lookup = False,
    names: SideNames = None,
    subjects: _Subjects = None,
    **options: Unpack[LoadAndChartOptions],
) -> Comparison:
    """Compare texts: words, style and how each predicts the rest.

    There is a table for each section. With an .html file, `chart` writes the whole report; with
    `section` and a .svg, .png, .pdf or .vl.json file, it draws that section.

    >>> db.compare("frankenstein", "monte-cristo", chart="report.html")
    """
    figure = Figure.taken_from(session, options)
    check_inputs(flattened(texts))
    is_page = figure is not None and figure.suffix in PAGE_SUFFIXES
    require(
        not (figure and is_page and (figure.title or figure.size)),
        f"{option('title')} and {option('size')} are for the chart of one {option('section')}.",
    )
    require(
        not (is_page and section),
        f"The page holds every section. Leave {option('section')} out, or write its chart as .svg.",
    )
    require(
        not figure or is_page or bool(section),
        f"A chart shows one section. Add one, such as {option('section', 'keywords')}, or end "
        "the name in .html for the whole report.",
    )
    require(
        group_by is None or against_where is None,
        f"Give {option('group_by')} or {option('against_where')}, not both.",
    )
    require(
        len(flattened(texts)) + (group_by is not None or against_where is not None) >= 2,
        "Name two texts or more to compare (corpora, parts or files), or one with "
        f"{option('group_by')} or {option('against_where')}.",
    )
    wanted = choose(Section, section) if section else None
    followed = [
        x.strip() for each in flattened([terms or []]) for x in each.split(",") if x.strip()
    ]
    require(
        section != Section.TRENDS or bool(followed), f"The section trends needs {option('terms')}."
    )
    listing = TokenSelection.of(unit, punctuation or Punctuation.BREAK)
    marks = punctuation or Punctuation.KEEP
    counting = CountSettings.of(order, {"unit": unit, "punctuation": marks})
    given = {
        "where": where,
        "against_where": against_where,
        "group_by": group_by,
        "sample_by": sample_by,
        "after": after,
        "top": top,
        "terms": ",".join(followed) or None,
        "n": n,
        "stopwords": stopwords,
        "order": order,
        "seed": seed,
        "unit": unit,
        "punctuation": punctuation,
    }
    usual = {name: each.default for name, each in compare.parameters.items()}
    unusual = {name: value for name, value in given.items() if value != usual[name]}
    typed = CommandLines(session, flattened(texts), unusual, options)
    with recording() as said:
        narrow = partial(chosen_sides, where=where, against_where=against_where, names=names)
        sides = open_sides(session, typed.inputs, group_by, options, narrow, sample_by)
        stopped = stop_list(stopwords, list(sides.texts.values()), listing) if stopwords else None
        words = WordSections(
            session, sides.texts, sides.samples, listing, top, stopped, after, followed
        )
        models = HeldOutModels(session, sides.texts, counting, seed)
        grouping = f"{typed.first_name} by {group_by}" if group_by else ""
        sections = Sections(words, models, (n,) if n else PHRASE_LENGTHS)
        comparison = sections.comparison(wanted, typed, grouping)
    if subjects is None:
        own = (text for text in sides.samples.texts if text.condition not in (None, EVERY))
        subjects = [f"{text.corpus.name}, where {text.condition}" for text in own]
    comparison.settings = typed.settings(subjects)
    comparison.warnings = list(map(typed.for_the_report, said.warnings))
    comparison.notices = list(map(typed.for_the_report, said.notices))
    comparison.lookup = word_lookup(words) if lookup or is_page else None
    if figure and is_page:
        from lmsql.output.page.writing import write_page

        write_page(comparison, figure.path)
        notice(f"Wrote {figure.path}. Open it in a browser.")
    elif figure and wanted:
        from lmsql.output.charts.comparison import section_chart

        figure.draw(section_chart(comparison, wanted))
    return comparison


@command()
def report(
    session: Session,
    file: Annotated[Location, Argument("The page to write, ending in .html.")],
    *texts: TextNames,
    **options: Unpack[_ReportOptions],
) -> Comparison:
    """Write a comparison as one HTML page that needs no network.

    It is `compare` with the page as its `chart`: the defaults and the result are the same.

    >>> db.report("report.html", "frankenstein", "monte-cristo")
    """
    require(
        Path(file).suffix.lower() in PAGE_SUFFIXES,
        f"The report is a page, so its name must end in .html, unlike '{file}'. "
        "Give the file first, then the texts.",
    )
    return compare.in_session(session, *texts, chart=file, **options)
