"""Logging each evaluation on a test part, and counting them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from lmsql.core.errors import DamageError
from lmsql.core.notices import counted, notice, warn
from lmsql.corpus.split import Role
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session
from lmsql.storage.evaluations import Evaluation, record, recorded


def log_test_use(session: Session, results: Sequence[tuple[str, Text, float | None]]) -> None:
    """Each result is a model's name, a text and the perplexity."""
    now = datetime.now(UTC).replace(tzinfo=None).isoformat()
    uses = [
        Evaluation(
            now, model, text.label, str(figure or "nan"), text.part.tables["sentences"][0].path
        )
        for model, text, figure in results
        if text.part and text.part.role == Role.TEST
    ]
    if not uses:
        return
    try:
        earlier = recorded(session.store.root)
    except DamageError as error:  # No score depends on the log.
        warn(f"Earlier uses of the test part cannot be counted. {error.message}")
        earlier = []
    for label, part_file in dict.fromkeys((use.text, use.part_file) for use in uses):
        if times := len({use.evaluated_at for use in earlier if use.part_file == part_file}):
            notice(
                f"{label} has been used {counted(times, 'time')} before (see the view "
                "`evaluations`). A model chosen by its test score looks better than it is: "
                "compare on a dev part, and test once."
            )
    record(session.store.root, uses)
