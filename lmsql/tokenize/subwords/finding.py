"""The `tokenizer.json` that `hf:NAME` names: on disk, or else on Hugging Face's hub."""

from functools import cache
from pathlib import Path

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.hub import HubError, hub_file, is_hub_name, is_on_disk
from lmsql.core.outputs import check_inputs
from lmsql.tokenize.subwords.definition import MOST_BYTES, Definition

FILE = "tokenizer.json"
_FROM_DISK = f"give a {FILE} on disk: {option('tokenizer', 'hf:PATH')}."


def definition_of(name: str) -> Definition:
    require(
        bool(name),
        f"Name a tokenizer after hf:, such as hf:openai-community/gpt2, or {_FROM_DISK}",
    )
    if is_on_disk(name):
        path = Path(name).expanduser()
        return _read(path / FILE if path.is_dir() else path)
    if not is_hub_name(name):
        raise LmsqlError(
            f"There is no file or folder '{name}', and it cannot be a name on Hugging Face's hub. "
            "Check the path, or give a name such as hf:openai-community/gpt2."
        )
    return _read(_downloaded(name))


def _read(path: Path) -> Definition:
    """Written anew, so that one tokenizer has one hash, and without what would alter a text."""
    from lmsql.tokenize.subwords.codec import parsed

    check_inputs([path])
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise LmsqlError(f"Cannot read {path}: {error.strerror}. Give a {FILE}.") from None
    if len(content) > MOST_BYTES:
        raise LmsqlError(f"{path} has over {MOST_BYTES >> 20} MB, so it is no {FILE}. Give one.")
    tokenizer = parsed(content, str(path))
    if not tokenizer.get_vocab_size():
        raise LmsqlError(f"The tokenizer {path} has no vocabulary. Give one that was trained.")
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.post_processor = None
    if getattr(tokenizer.model, "dropout", None):
        tokenizer.model.dropout = None
    return Definition.of(tokenizer.to_str().encode())


@cache
def _downloaded(name: str) -> Path:
    """That one file alone."""
    try:
        if path := hub_file(name, FILE):
            return path
        raise HubError(f"it has no {FILE}. Name another")
    except HubError as cause:
        raise LmsqlError(
            f"Cannot get the tokenizer '{name}' from Hugging Face: {cause}, or {_FROM_DISK}"
        ) from None
