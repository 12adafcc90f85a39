"""`import MODEL hf:NAME`. The weights are copied, so the model works offline and never changes."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lmsql.core.choices import ContextUnit, TokenSelection, Unit, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.extras import require_extra
from lmsql.core.hub import PREFIX
from lmsql.core.notices import notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame
from lmsql.core.symbols import FIRST_WORD, SYMBOLS
from lmsql.engine.session import Session, known_frame
from lmsql.models.neural.repository import CONFIG as CONFIG_FILE
from lmsql.models.neural.repository import Repository
from lmsql.readers.options import Loading
from lmsql.storage.entries import CONFIG, WEIGHTS, DataFile, Model, Origin
from lmsql.storage.folders import Folder, sha256_of
from lmsql.tokenize import subwords
from lmsql.tokenize.tokenizer import Subwords

if TYPE_CHECKING:
    from lmsql.models.neural.network import Symbols

# A window's logits take 4 bytes for each of its tokens and each outcome.
_USUAL_WINDOW = 1024
_COLUMNS = {
    **dict.fromkeys(["name", "source", "revision", "architecture", "context"], "varchar"),
    **dict.fromkeys(["window", "parameters", "outcomes"], "bigint"),
}


def import_neural(
    session: Session,
    model: str,
    label: str,
    context: str | None,
    window: int | None,
    replace: bool,
    options: LoadOptions,
) -> DataFrame:
    unit = choose(ContextUnit, context or ContextUnit.SENTENCE)
    _check_options(options)
    session.claim(model, Model, replace)
    session.explain_no_sql("a neural model's files are copied into the warehouse")
    require_extra("neural", "A neural model")
    repository = Repository.named(label)
    config_file = repository.config()

    from lmsql.models.neural.network import (
        Network,
        load_errors,
        load_module,
        not_causal,
        read_config,
    )

    # The weights are large, so all that can be refused without them comes first.
    config = read_config(config_file, label).get_text_config()
    window = _window(label, config, window)
    tokenizer = _tokenizer(repository, options)
    symbols, repeats_bos = _symbols(repository, config, tokenizer, unit)
    weights = repository.weights()

    folder = session.new_folder()
    tables = {
        CONFIG: [_stored(session, config_file, folder.file(CONFIG, 0, ".json"), folder)],
        WEIGHTS: [
            _stored(session, path, folder.file(WEIGHTS, number, ".safetensors"), folder)
            for number, path in enumerate(weights)
        ],
    }
    copies = session.store.paths(model, [*tables[CONFIG], *tables[WEIGHTS]])
    network = Network(load_module(copies[0], tuple(copies[1:]), label), session.limits.threads)
    with load_errors(label):
        if network.looks_ahead():
            raise not_causal(label, "its predictions depend on the tokens after them")
    vocabulary = _vocabulary(tokenizer)
    tokens = max(vocabulary["id"][-1] - FIRST_WORD, *asdict(symbols).values())
    if tokens >= network.outputs:
        raise LmsqlError(
            f"The tokenizer has {tokens + 1:,} tokens, and the network of {label} only "
            f"{network.outputs:,}. Give the model's own with {option('tokenizer', 'hf:NAME')}."
        )

    source = {
        "text": label,
        "revision": repository.commit or _digest([*tables[CONFIG], *tables[WEIGHTS]]),
        "architecture": type(network.module).__name__,
        "parameters": network.module.num_parameters(),
        "symbols": asdict(symbols),
        "repeats_bos": repeats_bos,
    }
    imported = Model(
        name=model,
        origin=Origin.NEURAL,
        tokenizer=tokenizer,
        selection=TokenSelection(Unit.FORM),
        order=0,
        smoothing=None,
        boundaries=True,
        open_vocabulary=True,
        outcomes=vocabulary.height - 1,
        source=source,
        options={"context": unit.value, "window": window},
        ngrams=[],
        parameters=[],
        tables={**tables, "vocabulary": [folder.write(vocabulary, "vocabulary", 0)]},
    )
    session.commit(lambda manifest: manifest.with_entry(imported, replace=replace))
    row = {**source, **imported.options, "name": model, "source": label}
    return known_frame(_COLUMNS, [[row.get(key, imported.outcomes) for key in _COLUMNS]])


def _check_options(options: LoadOptions) -> None:
    """A wrong option is refused before anything is downloaded."""
    given = options.get("tokenizer")
    require(
        given is None or str(given).startswith(PREFIX),
        f"A neural model reads the tokens that it was trained on, not those of {given}. Leave "
        f"{option('tokenizer')} out.",
    )
    Loading.of({**options, "tokenizer": None}, Subwords())


def _tokenizer(repository: Repository, options: LoadOptions) -> Subwords:
    own = Subwords()
    if options.get("tokenizer") is None:
        if (path := repository.file(subwords.FILE)) is None:
            raise LmsqlError(
                f"{repository.label} has no {subwords.FILE}. Name its tokenizer with "
                f"{option('tokenizer', 'hf:NAME')}, or write the file with `save_pretrained` of "
                "transformers' tokenizer."
            )
        own = Subwords(given=repository.label, definition=subwords.definition_of(str(path)))
    tokenizer = Loading.of(options, own).tokenizer
    assert isinstance(tokenizer, Subwords)
    return tokenizer


def _window(label: str, config: Any, asked: int | None) -> int:
    keys = ("max_position_embeddings", "max_seq_len")
    limits = [each for key in keys if isinstance(each := getattr(config, key, None), int)]
    most = min((each for each in limits if each > 1), default=None)
    if asked is None:
        return min(most or _USUAL_WINDOW, _USUAL_WINDOW)
    if most and asked > most:
        raise LmsqlError(
            f"{label} reads at most {most:,} tokens at once. Give a smaller {option('window')}."
        )
    return asked


def _symbols(
    repository: Repository, config: Any, tokenizer: Subwords, unit: ContextUnit
) -> "tuple[Symbols, bool]":
    """The special tokens, and whether every window must open with the start token.

    The config's end token wins, since a base model's tokenizer often names that of a chat's turn.
    `config` also has its class's defaults, which count only where no file names a token.
    """
    from lmsql.models.neural.network import NO_TOKEN, Symbols

    library, settings = tokenizer.codec.library, repository.settings("tokenizer_config.json")
    written = repository.settings(CONFIG_FILE)

    def token(given: object) -> int | None:
        given = given.get("content") if isinstance(given, Mapping) else given
        return library.token_to_id(given) if isinstance(given, str) else None

    def listed(given: object) -> int | None:
        first = given[0] if given and isinstance(given, list) else given
        return first if isinstance(first, int) and 0 <= first < len(tokenizer.codec.by_id) else None

    def first_of(*found: int | None) -> int | None:
        return next((each for each in found if each is not None), None)

    def named(symbol: str) -> int | None:
        key = f"{symbol}_id"
        in_file = (listed(each.get(key)) for each in (written, written.get("text_config") or {}))
        return first_of(*in_file, token(settings.get(symbol)), listed(getattr(config, key, None)))

    eos = named("eos_token")
    if eos is None:
        raise LmsqlError(
            f"{repository.label} names no token that ends a text, so it cannot score a sentence. "
            "Set eos_token_id in its config.json."
        )
    if (other := token(settings.get("eos_token"))) not in (None, eos):
        notice(
            f"The config of {repository.label} ends a text with {library.id_to_token(eos)}, and "
            f"its tokenizer with {library.id_to_token(other)}. The config's is used."
        )
    added = _added_start(repository)
    bos = first_of(added, token(settings.get("bos_token")), named("bos_token"))
    # GPT-2 and Qwen have only a separator of texts, which would mislead in the middle of one.
    has_own_start = bos not in (None, eos) and settings.get("bos_token", True) is not None
    repeats_bos = added is not None or settings.get("add_bos_token") is True or has_own_start
    unk = token(getattr(library.model, "unk_token", None) or settings.get("unk_token"))
    symbols = Symbols(
        bos=eos if bos is None else bos,
        eos=_line_break(repository.label, tokenizer) if unit is ContextUnit.DOCUMENT else eos,
        unk=NO_TOKEN if unk is None or unk == eos else unk,
    )
    return symbols, repeats_bos


def _added_start(repository: Repository) -> int | None:
    """The token that the model's own tokenizer puts before every text, if any."""
    from lmsql.tokenize.subwords import parsed

    if (path := repository.file(subwords.FILE, optional=True)) is None:
        return None
    library = parsed(path.read_bytes(), str(path))
    library.no_padding()
    encoded = library.encode("a")
    return int(encoded.ids[0]) if encoded.special_tokens_mask[:1] == [1] else None


def _line_break(label: str, tokenizer: Subwords) -> int:
    """After a word, since some tokenizers put a space at a text's start."""
    library = tokenizer.codec.library
    for token in library.encode("a\n", add_special_tokens=False).ids[-1:]:
        if library.decode([token]) == "\n":
            return int(token)
    raise LmsqlError(
        f"The tokenizer of {label} has no token for a line break, which would end each sentence "
        f"of a document. Leave {option('context')} out."
    )


def _vocabulary(tokenizer: Subwords) -> DataFrame:
    """The same outcomes as an n-gram model of these subwords has, in the order of their ids."""
    import polars as pl

    words = tokenizer.codec.by_id.to_frame("word").with_row_index("id", FIRST_WORD)
    ordinary = words.filter(pl.col("word").is_in(tokenizer.all_forms().implode()))
    symbols = pl.DataFrame({"id": [*SYMBOLS.values()], "word": [*SYMBOLS]})
    return pl.concat([each.cast({"id": pl.Int32}) for each in (symbols, ordinary)])


def _stored(session: Session, source: Path, copy: Path, folder: Folder) -> DataFile:
    """Two imports of one network share its files."""
    digest = sha256_of(source)
    for file in session.manifest.files():
        if file.sha256 == digest and not session.store.fault_in(file):
            return file
    session.store.require_room(source.stat().st_size, f"Copying {source.name}")
    shutil.copyfile(source, copy)
    return folder.seal(copy)


def _digest(files: list[DataFile]) -> str:
    """A folder has no commit, so its content stands for one."""
    return "sha256:" + hashlib.sha256("".join(f.sha256 for f in files).encode()).hexdigest()[:16]
