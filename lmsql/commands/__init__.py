"""Every command, declared once: its parameters, its help, an example, and the calls that do it."""

from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from typing import Any, NamedTuple


def method_name(function: str) -> str:
    """`list_` is the method `list`, but `import_` stays."""
    bare = function.rstrip("_")
    return function if iskeyword(bare) else bare


class Entry(NamedTuple):
    """Where a command is declared. Its module is imported only when it is used."""

    module: str
    function: str
    job: str

    @property
    def method(self) -> str:
        return method_name(self.function)

    @property
    def name(self) -> str:
        """As it is typed: `import`, or `metrics edit-distance`."""
        return self.function.rstrip("_").replace("metrics_", "metrics ").replace("_", "-")

    @property
    def summary(self) -> str:
        """Its docstring's first line, from the source: importing every command takes too long."""
        source = Path(__file__).parents[1].joinpath(*self.module.split(".")).with_suffix(".py")
        declaration = source.read_text("utf-8").partition(f"\ndef {self.function}(")[2]
        return declaration.partition('\n    """')[2].partition("\n")[0]

    def load(self) -> Any:
        return getattr(import_module(f"lmsql.{self.module}"), self.function)


# Each is `module.function`, under its heading in `lmsql --help`. The last are only in the library.
_JOBS = {
    "Compare books": """
        compare.compare keywords.keywords trends.trends cluster.cluster classify.classify""",
    "Study a corpus": """
        ngrams.ngrams search.concordance search.read search.collocates search.count measure.measure
        phrases.phrases topics.topics similar.similar annotate.annotate grammar.sketch
        grammar.entities""",
    "Build a model": "train.train tuning.tune mix.mix prune.prune index.index import_.import_",
    "Use and judge a model": """
        predict.prob predict.predict generate.generate score.score perplexity.perplexity
        tuning.curve rerank.rerank metrics.metrics_classification metrics.metrics_spans
        metrics.metrics_regression metrics.metrics_bleu metrics.metrics_edit_distance""",
    "Clean a data set": "filter.filter_ copies.dedup copies.overlap",
    "Keep texts and models": """
        add.add parts.split parts.subset stored.list_ stored.show export.export stored.drop
        stored.check history.history""",
    "Ask in SQL": "queries.sql queries.catalog",
    "": "compare.report index.load history.history_script",
}
COMMANDS = [
    Entry(f"commands.{module}", function, job)
    for job, listed in _JOBS.items()
    for module, function in (each.split(".") for each in listed.split())
]
