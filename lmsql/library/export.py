"""The `export` command."""

from pathlib import Path

from lmsql.core.errors import LmsqlError, require
from lmsql.core.files import replacing
from lmsql.core.frames import DataFrame
from lmsql.core.options import Location
from lmsql.corpus.export import write_json_lines, write_lines, write_parquet
from lmsql.corpus.layers.conllu_export import write_conllu
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session, known_frame
from lmsql.models.kinds import model_of
from lmsql.storage.disk_space import require_room
from lmsql.storage.entries import Model

ARPA_SUFFIXES = (".arpa", ".arpa.gz")
_SCRATCH_PER_NGRAM = 25
TEXT_WRITERS = {
    ".txt": write_lines,
    ".jsonl": write_json_lines,
    ".parquet": write_parquet,
    ".conllu": write_conllu,
}


def export(session: Session, name: str, file: Location, *, original: bool = False) -> DataFrame:
    """Write a text's tokens to `.txt`, with their layers to `.conllu`, or its documents to `.jsonl`
    or `.parquet`; or a model to `.arpa` or `.arpa.gz`.

    `original` writes a table's records as they came.
    """
    path = Path(file).expanduser()
    if original:
        from lmsql.corpus.original_export import write_original

        text = Text.of(session, *session.manifest.text(name))
        write_original(text, file)
        return known_frame({"name": "varchar", "file": "varchar"}, [[text.label, str(path)]])
    ending = path.name.lower()
    require(
        path.suffix.lower() in TEXT_WRITERS or ending.endswith(ARPA_SUFFIXES),
        f"Cannot export to '{path.name}'. End its name in .txt, .conllu, .jsonl or .parquet "
        "for a corpus or a part, and in .arpa or .arpa.gz for a model.",
    )
    target = session.output(path)
    if ending.endswith(ARPA_SUFFIXES):
        from lmsql.models.arpa.writing import write_arpa

        model = session.manifest.model(name)
        label = model.name
        size = sum(count * (10 + 4 * n) for n, count in enumerate(model.ngrams, 1))
        size //= 4 if ending.endswith(".gz") else 1
        session.store.require_room(sum(model.ngrams) * _SCRATCH_PER_NGRAM, f"Exporting {label}")
        require_room(target.parent, size, f"Exporting {label}")
        with replacing(target) as draft:
            write_arpa(
                model_of(session, model).ngram_estimates(), draft, compressed=ending.endswith(".gz")
            )
    elif isinstance(session.manifest.find(name), Model):
        raise LmsqlError(f"'{name}' is a model, not text. End the name in .arpa.")
    else:
        text = Text.of(session, *session.manifest.text(name))
        label = text.label
        require_room(target.parent, text.sizes.tokens * 1.5, f"Exporting {label}")
        with replacing(target) as draft:
            TEXT_WRITERS[path.suffix.lower()](text, draft)
    return known_frame({"name": "varchar", "file": "varchar"}, [[label, str(path)]])
