"""Single files from Hugging Face's hub, through its own cache and settings."""

import os
import re
from pathlib import Path

PREFIX = "hf:"
# A repository, and perhaps a branch, tag or commit.
_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*(?<!\.json)(?:@\w[\w./-]*)?", re.ASCII)


class HubError(Exception):
    """The cause and the start of a remedy, which the caller completes."""


class UnreachableError(HubError):
    """The file is not in the cache, and the hub cannot say whether it exists."""


def is_on_disk(name: str) -> bool:
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111


def is_hub_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def hub_file(name: str, file: str) -> Path | None:
    """A file of NAME or NAME@REVISION, if it has it. The folder is named for the commit."""
    from huggingface_hub import errors, hf_hub_download

    repository, _, revision = name.partition("@")
    try:
        return Path(hf_hub_download(repository, file, revision=revision or None))
    except errors.RemoteEntryNotFoundError:
        return None
    except errors.GatedRepoError:
        cause = "it is gated. Accept its terms there and run `hf auth login`"
    except errors.RevisionNotFoundError:
        cause = f"it has no revision '{revision}'. Check what follows the @"
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        cause = "there is no public model of that name, nor a file here. Check the name"
    except errors.LocalEntryNotFoundError:
        cause = "the hub cannot be reached. Check the connection and HF_HUB_OFFLINE"
        raise UnreachableError(cause) from None
    except (errors.HTTPError, OSError) as error:  # type: ignore[attr-defined]
        cause = f"{str(error).strip().splitlines()[0].rstrip('.')}. Check the name"
    raise HubError(cause)
