"""What `lmsql --help` lists: the commands, grouped by the job that they serve."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Compare books": "compare keywords trends cluster classify",
    "Study a corpus": "ngrams concordance collocates count annotate sketch entities",
    "Build a model": "train tune mix prune index import",
    "Use and judge a model": "prob predict generate score perplexity curve rerank metrics",
    "Clean a data set": "filter dedup overlap",
    "Keep texts and models": "add split subset list show export drop check",
    "Ask in SQL": "sql catalog",
}


class Program(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        widest = max(map(len, self.commands))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [
                        (name.ljust(widest), self.commands[name].get_short_help_str(limit=200))
                        for name in names.split()
                    ]
                )
