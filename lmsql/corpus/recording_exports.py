"""Recording a text as it is exported as tokens, so that the warehouse knows the file again."""

import hashlib
from collections.abc import Iterator
from io import BytesIO

from lmsql.core.choices import TokenSelection
from lmsql.core.errors import DamageError, LmsqlError, option
from lmsql.core.notices import warn
from lmsql.corpus.export import token_lines
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.readers.formats.exported_tokens import OPENING, Export, Exports, key_of


def recorded_lines(
    text: Text, selection: TokenSelection, escape: tuple[str, str] | None = None
) -> Iterator[bytes]:
    """As `token_lines`. Each record is written before a reader of a pipe can look for it."""
    blocks = token_lines(text, selection, escape)
    if text.session.is_dry_run:
        yield from blocks
        return
    exports = Exports(text.session.store.root)
    try:
        export = Export(text.tokenizer, selection, _origin(text, exports))
    except DamageError:
        raise
    except (LmsqlError, OSError) as error:
        warn(
            f"The warehouse has no record of this export, so give {option('input_format')} "
            f"tokens to read it back. {error}"
        )
        yield from blocks
        return
    opening, digest = "", hashlib.sha256()
    for block in blocks:
        if len(opening) < OPENING:
            opening += block.decode()[:OPENING]
            if len(opening) >= OPENING:
                exports.record(key_of(opening), export)
        digest.update(block)
        yield block
    exports.record(digest.hexdigest(), export)


def _origin(text: Text, exports: Exports) -> dict[str, object]:
    if text.export and not text.subset:
        return text.export.origin
    listed = BytesIO()
    sentences = relation("corpus/units", sentences=text.sentences, columns="sentence")
    text.session.engine.frame(sentences).sort("sentence").write_parquet(listed)
    return {
        **text.provenance(),
        "role": text.part and text.part.role,
        "exported_sentences": text.sizes.sentences,
        "sentences": exports.attach(listed.getvalue()),
    }
