"""The extras of pyproject.toml: which are installed, and the commands that add to them."""

import importlib.util
import json
import re
import sys
from pathlib import Path

from lmsql.core.errors import LmsqlError, in_a_terminal

MODULES = {
    "icu": ["icu4py"],
    "neural": ["safetensors", "torch", "transformers"],
    "pdf": ["pypdfium2"],
    "s3": ["s3fs"],
    "spacy": ["loky", "spacy"],
    "spark": ["pyspark", "sqlglot"],
}
# Each of these tools leaves a file in the environment that it makes.
_TOOLS = {"uv-receipt.toml": "uv tool install", "pipx_metadata.json": "pipx install --force"}


def has_extra(extra: str) -> bool:
    return all(importlib.util.find_spec(module) for module in MODULES[extra])


def require_extra(extra: str, subject: str) -> None:
    if not has_extra(extra):
        raise LmsqlError(f"{subject} needs the extra `{extra}`. {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    command = _install_command(extra)
    opening = "In lmsql's folder, run" if '".[' in command else "Run"
    return f"{opening} {in_a_terminal(command)}."


def download_command(pipeline: str) -> str:
    """For spaCy. After `uv tool` or `pipx`, the Python on the PATH is not lmsql's."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    # Without pip, spaCy hands the download to uv, which must be told where to install it.
    target = "" if importlib.util.find_spec("pip") else f" --python {python}"
    return f"{python} -m spacy download {pipeline}{target}"


def is_own_advice(command: str) -> bool:
    """Whether it is one of these commands. A message may also quote a user's text."""
    pipelines = re.findall(r"spacy download (\w+)", command)
    return command in (*map(_install_command, MODULES), *map(download_command, pipelines))


def _install_command(extra: str) -> str:
    """It repeats how lmsql was installed. On PyPI, the bare name is another project's."""
    from importlib.metadata import distribution

    installed = distribution("lmsql")
    command = "uv pip install" if installed.read_text("INSTALLER") == "uv" else "pip install"
    extras = extra
    for marker, tool in _TOOLS.items():
        if Path(sys.prefix, marker).exists():
            # A tool keeps only the extras that its last command named.
            extras = ",".join(each for each in MODULES if each == extra or has_extra(each))
            command = tool
    # The quotes are double, since Windows' cmd knows no others.
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if not (repository := origin.get("vcs_info")):
        return f'{command} ".[{extras}]"'
    address = f"{repository['vcs']}+{origin['url']}"
    if revision := repository.get("requested_revision"):
        address += f"@{revision}"
    return f'{command} "lmsql[{extras}] @ {address}"'
