"""From a call that commits to its step of the history: its words, its sources and its effect."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from lmsql.core.hub import PREFIX
from lmsql.core.outputs import is_output, is_stream
from lmsql.core.parameters import (
    Address,
    Argument,
    Call,
    Keyword,
    Parameter,
    command_words,
    flattened,
)
from lmsql.readers.formats.exported_tokens import Exports
from lmsql.readers.sources.finding import STANDARD_INPUT, Source, files_meant
from lmsql.storage.entries import Corpus, DataFile
from lmsql.storage.folders import sha256_of
from lmsql.storage.history import Step, needed
from lmsql.storage.manifest import Manifest
from lmsql.storage.store import Store

Change = Callable[[Manifest], Manifest]

# Every command reads the manifest, so a longer list of sources gets a file of its own.
_MOST_LISTED = 20
_VOICE = re.compile(r"(?i)@(speech|narration)$")
_LOGIN = re.compile(r"(?<=\w://)[^/\s]*@")
# Anything after the ? of an address may be a signature.
_OF_AN_ADDRESS = re.compile(r"(?s)^([\w+.:-]+://[^?]*)\?.*=.*")
# In SQL an address may be mere data, so it loses only what looks secret.
_IN_SQL = re.compile(
    r"""(?ix) (\w://[^\s'"?]*) \? [^\s'"]* (sig|token|key|secret|pass|cred|auth|code) [^\s'"]*
    | \b (create \s+ (\w+\s+){0,3} secret | set \s+ (\w+\s+)? (s3|azure|http)_\w+) \b
      ('[^']*'|[^;'])*"""
)
# These views read no file, and have a row for every name.
_OF_EVERYTHING = re.compile(r"(?i)\b(from|join)\s+(corpora|models)\b")
_IN_MEMORY = "TABLE_IN_MEMORY"


def without_credentials(text: str) -> str:
    """An argument or a query, less the logins and signatures of its addresses, and its secrets."""
    return _IN_SQL.sub(r"\1", _OF_AN_ADDRESS.sub(r"\1", _LOGIN.sub("", text)))


def recorded(change: Change, call: Call, store: Store, largest: int | None) -> Change:
    """The same change, with the call added to the history.

    A source of more than `largest` bytes gets no checksum, since one machine would read it all.
    """
    snapshot = store.manifest
    given = {name: value for name, value in call.given.items() if value is not None}
    typed = _words(call, given)
    words = [*map(without_credentials, typed)]
    addresses = (each for each in flattened(given.values()) if isinstance(each, Address))
    had_secrets = words != typed or any(each != each.typed for each in addresses)
    missing = ["What may be credentials was not recorded."] * had_secrets
    if _IN_MEMORY in words or given.get("tables"):
        missing.append("It read a table from Python's memory.")
    paths = [
        each for name in given for each in _paths(call.parameters[name], given[name], snapshot)
    ]
    if any(path == STANDARD_INPUT or _is_pipe(path) for path in paths):
        missing.append("It read standard input or a pipe.")
    sources = {
        file: None if largest and Path(file).stat().st_size > largest else sha256_of(Path(file))
        for file in _files(paths, call.queries, store.root)
    }
    if any(Exports(store.root).of_file(Source(file, "")) for file in islice(sources, _MOST_LISTED)):
        missing.append("It read exported tokens, which only this warehouse knows for such.")
    listed = _listed(store, sources) if len(sources) > _MOST_LISTED else None
    has_relative = not all(os.path.isabs(each) for each in sources)  # noqa: PTH117
    step = Step(
        words,
        sources={} if listed else sources,
        sources_file=listed,
        folder=str(Path.cwd()) if has_relative else "",
        id=call.id,
    )

    def with_step(before: Manifest) -> Manifest:
        after = change(before)
        done = _with_effect(step, before, after)
        if not (done.writes or done.removes):
            return after
        reads = sorted(_names_read(call, done, snapshot) | (store.owners_read & _names(snapshot)))
        steps = [each for each in before.history if each.id != call.id]
        was, now = snapshot.contents(), before.contents()
        changed = [name for name in reads if name not in done.writes and was[name] != now.get(name)]
        overtaken = [f"Another command changed '{name}' while it ran." for name in changed]
        done = replace(done, reads=reads, missing=missing + overtaken)
        for earlier in (each for each in before.history if each.id == call.id):
            done = earlier.then(done)
        return replace(after, history=needed([*steps, done], after.contents()))

    return with_step


def _with_effect(step: Step, before: Manifest, after: Manifest) -> Step:
    old, new = before.contents(), after.contents()

    def is_same_corpus(name: str) -> bool:
        one, other = old.get(name), new[name]
        return isinstance(one, Corpus) and isinstance(other, Corpus) and one.id == other.id

    written = [name for name in new if new[name] != old.get(name)]
    return replace(
        step,
        makes=[name for name in written if not is_same_corpus(name)],
        changes=[name for name in written if is_same_corpus(name)],
        removes=[name for name in old if name not in new],
    )


def _names(manifest: Manifest) -> set[str]:
    return set(manifest.contents())


def _names_read(call: Call, step: Step, manifest: Manifest) -> set[str]:
    """Those among its arguments and in its SQL. A first argument may name what it replaces."""
    names = [
        str(each)
        for name, parameter in call.parameters.items()
        if parameter.declared.stored
        for each in flattened([call.given.get(name)])
        if isinstance(each, str)
    ]
    if names and step.words[1:2] == names[:1] and names[0].lower() in map(str.lower, step.makes):
        names.pop(0)
    if any(map(_OF_EVERYTHING.search, call.queries)):
        return _names(manifest)
    return manifest.stored_among(names).union(*map(manifest.quoted_in, call.queries))


def _words(call: Call, given: Mapping[str, object]) -> list[str]:
    arguments: list[str] = []
    options: dict[str, object] = {}
    for name, parameter in call.parameters.items():
        if name not in given or isinstance(parameter.declared, Keyword):
            continue
        value = given[name]
        if bool in parameter.types:
            options[name] = bool(value)
        elif isinstance(parameter.declared, Argument):
            arguments += _typed(value)
        elif isinstance(value, str | os.PathLike) and is_output(value):
            options[name] = "/dev/null"  # By now the user may have edited that file.
        else:
            between = "/" if "/" in parameter.declared.metavar else ","
            typed = _typed(value)
            options[name] = typed if parameter.declared.repeats else between.join(typed)
    return [*call.command.split(), *command_words(arguments, options)]


def _typed(value: object) -> list[str]:
    """As it would be typed: a word, or one for each item."""
    if isinstance(value, str | os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, int | float):
        return [str(value)]
    is_array = type(value).__module__ == "numpy" and hasattr(value, "tolist")
    items = value.tolist() if is_array else value  # type: ignore[attr-defined]
    if not isinstance(items, Sequence | set | frozenset):
        return [_IN_MEMORY] if items is value else _typed(items)
    words = [word for each in items for word in _typed(each)]
    return [_IN_MEMORY] if _IN_MEMORY in words else words


def _paths(parameter: Parameter, value: object, manifest: Manifest) -> Iterator[str]:
    """What an argument may name on disk."""
    for each in flattened([value]):
        if not isinstance(each, str | os.PathLike) or isinstance(each, Address) or is_output(each):
            continue
        path = os.fspath(each)
        if path.startswith(PREFIX):
            yield path.removeprefix(PREFIX)
        elif os.PathLike in parameter.types and not isinstance(parameter.declared, Keyword):
            is_stored = parameter.declared.stored and manifest.stored_among([path])
            if not (is_stored and isinstance(each, str)):
                yield path if os.path.lexists(path) else _VOICE.sub("", path)


def _is_pipe(path: str) -> bool:
    return os.path.exists(path) and not os.path.isdir(path) and is_stream(Path(path))  # noqa: PTH110, PTH112


def _files(paths: Iterable[str], queries: Sequence[str], warehouse: Path) -> Iterator[str]:
    names = [os.path.expanduser(each) for each in paths if not _is_pipe(each)]  # noqa: PTH111
    found = [file for name in names for file in files_meant(name)]
    if queries:
        from lmsql.engine.user_sql import files_named

        found += [file for query in queries for file in files_named(query)]
    own = warehouse.resolve()
    for file in dict.fromkeys(found):
        is_file = os.path.isfile(file) and os.access(file, os.R_OK)  # noqa: PTH113
        if is_file and not is_output(file) and not Path(file).resolve().is_relative_to(own):
            yield file


def _listed(store: Store, sources: Mapping[str, str | None]) -> DataFile:
    folder = store.stage()
    path = folder.file("sources", extension=".json")
    path.write_text(json.dumps(sources), encoding="ascii")
    return folder.seal(path)
