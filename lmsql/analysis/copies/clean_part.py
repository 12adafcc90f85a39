"""`--save`: a part of the documents that are not copies."""

from dataclasses import dataclass

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice
from lmsql.corpus.parts import check_parts_free, commit_parts, write_part
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, relation
from lmsql.storage.entries import Json


@dataclass(frozen=True)
class CleanPart:
    text: Text
    name: str
    replace: bool

    @classmethod
    def claim(cls, text: Text, name: str | None, replace: bool) -> "CleanPart | None":
        """Refuse, before the work, a part that could not be stored."""
        if name is None:
            return None
        require(
            text.is_stored,
            f"{option('save')} makes a part of a corpus, and '{text.label}' is not stored. Load "
            "it with `lmsql add` first.",
        )
        require(not text.voice, f"{option('save')} keeps whole documents. Leave @{text.voice} out.")
        name = name.removeprefix(f"{text.corpus.name}:")
        check_parts_free(text.corpus, [name], text.session.may_replace(replace))
        return cls(text, name, replace)

    def save(self, left_out: Source, options: Json) -> None:
        """Store the text without the documents that `left_out` names."""
        text = self.text
        sentences = relation(
            "analysis/overlap/remaining", sentences=text.sentences, left_out=left_out
        )
        # As with `subset`, what is left of a test part is still refused to train.
        role = text.part.role if text.part else None
        options = {"source": text.label, **options}
        part = write_part(text, text.session.new_folder(), self.name, role, sentences, options)
        if not part.sizes.sentences:
            raise LmsqlError(
                f"Every document of '{text.label}' has copied text, so no part was made. Leave "
                f"{option('save')} out to see it, or raise {option('n')}."
            )
        commit_parts(text, [part], [self.name], self.replace)
        notice(
            f"Saved '{text.corpus.name}:{self.name}', with {part.sizes.documents:,} of "
            f"{counted(text.sizes.documents, 'document')}."
        )
