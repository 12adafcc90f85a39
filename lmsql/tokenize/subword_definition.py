"""A subword tokenizer's `tokenizer.json`, which is known by its hash and read only on use."""

import base64
import hashlib
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from lmsql.core.errors import LmsqlError, invocation

MOST_BYTES = 100 << 20


@dataclass(frozen=True)
class Definition:
    sha256: str
    # Its content, or the warehouse's file of it. The manifest alone gives neither.
    source: bytes | Path | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, content: bytes) -> "Definition":
        return cls(hashlib.sha256(content).hexdigest(), content)

    @classmethod
    def unpacked(cls, packed: str) -> "Definition":
        """Raises ValueError if it is damaged."""
        try:
            return cls.of(zlib.decompressobj().decompress(base64.b64decode(packed), MOST_BYTES))
        except zlib.error as error:
            raise ValueError(error) from None

    def packed(self) -> str:
        """The content on one line of ASCII."""
        return base64.b64encode(zlib.compress(self.content())).decode()

    def content(self) -> bytes:
        assert self.source is not None
        if isinstance(self.source, bytes):
            return self.source
        content = self.source.read_bytes() if self.source.is_file() else b""
        if Definition.of(content) != self:
            raise LmsqlError(
                f"The tokenizer {self.source} is missing or has changed. Restore the file; "
                f"{invocation('check')} names what needs it."
            )
        return content
