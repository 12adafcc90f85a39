"""The files that `hf:NAME` names: a folder, or else one commit on Hugging Face's hub.

Only settings and safetensors are asked for. Code and pickles, which run when loaded, never are.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lmsql.core.errors import LmsqlError, require
from lmsql.core.hub import PREFIX, HubError, UnreachableError, hub_file, is_hub_name, is_on_disk

EXAMPLE = "hf:distilbert/distilgpt2"
CONFIG = "config.json"
_WEIGHTS = "model.safetensors"
_INDEX = f"{_WEIGHTS}.index.json"
_SHARD = re.compile(r"\w[\w.-]*\.safetensors")


@dataclass(frozen=True)
class Repository:
    # As the user gave it, with hf:.
    label: str
    folder: Path
    # The hub's commit, or None for a folder of the user's.
    commit: str | None = None

    @classmethod
    def named(cls, label: str) -> "Repository":
        name = label.removeprefix(PREFIX)
        require(bool(name), f"Name a model after hf:, such as {EXAMPLE}, or a folder.")
        if is_on_disk(name):
            folder = Path(name).expanduser()
            if not folder.is_dir():
                raise LmsqlError(f"{name} is a file. Name the model's folder, which has {CONFIG}.")
            return cls(label, folder)
        if not is_hub_name(name):
            raise LmsqlError(
                f"There is no folder '{name}', and it cannot be a name on Hugging Face's hub. "
                f"Check the path, or give a name such as {EXAMPLE}."
            )
        if (config := _downloaded(label, name, CONFIG)) is None:
            raise _no_model(label)
        return cls(label, config.parent, config.parent.name)

    def file(self, name: str, *, optional: bool = False) -> Path | None:
        """Offline, an `optional` file that the cache lacks is taken not to exist."""
        if (self.folder / name).is_file():
            return self.folder / name
        if self.commit is None:
            return None
        repository = self.label.removeprefix(PREFIX).partition("@")[0]
        return _downloaded(self.label, f"{repository}@{self.commit}", name, optional)

    def config(self) -> Path:
        if (found := self.file(CONFIG)) is None:
            raise _no_model(self.label)
        return found

    def settings(self, name: str) -> dict[str, Any]:
        """A file of JSON, or nothing if there is none."""
        path = self.file(name, optional=True)
        try:
            found = json.loads(path.read_bytes()) if path else {}
        except ValueError:
            found = None
        if not isinstance(found, dict):
            raise LmsqlError(f"The {name} of {self.label} is damaged. Save the model again.")
        return found

    def weights(self) -> list[Path]:
        if whole := self.file(_WEIGHTS, optional=(self.folder / _INDEX).is_file()):
            return [whole]
        listed = self.settings(_INDEX).get("weight_map")
        if not (listed and isinstance(listed, dict)):
            raise LmsqlError(
                f"{self.label} has no {_WEIGHTS}, and lmsql reads no pickled weights, which can "
                "run code. If you trust them, load them in transformers and `save_pretrained`."
            )
        return [self._shard(name) for name in sorted(set(map(str, listed.values())))]

    def _shard(self, name: str) -> Path:
        if found := _SHARD.fullmatch(name) and self.file(name):
            return found
        raise LmsqlError(
            f"{self.label} lists '{name}' among its weights, and has no such safetensors file. "
            "Save the model again."
        )


def _downloaded(label: str, name: str, file: str, optional: bool = False) -> Path | None:
    try:
        return hub_file(name, file)
    except HubError as cause:
        if optional and isinstance(cause, UnreachableError):
            return None
        raise LmsqlError(
            f"Cannot get {label} from Hugging Face: {cause}, or name a folder: hf:PATH."
        ) from None


def _no_model(label: str) -> LmsqlError:
    return LmsqlError(
        f"{label} has no {CONFIG}, so it is no model of transformers. Name one such as {EXAMPLE}, "
        "or a folder that `save_pretrained` wrote."
    )
