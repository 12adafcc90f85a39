"""The command that a missing extra names, for each way of installing lmsql."""

import json
import sys
import tomllib
from pathlib import Path

import pytest

from lmsql.core import extras

CLONE = {"url": "file:///clone", "dir_info": {}}
GIT = {"url": "https://example.org/lmsql", "vcs_info": {"vcs": "git"}}
TAG = {**GIT, "vcs_info": {"vcs": "git", "requested_revision": "v3"}}


@pytest.mark.parametrize(
    ("installer", "marker", "origin", "command"),
    [
        ("pip", "pyvenv.cfg", CLONE, 'pip install ".[pdf]"'),
        ("uv", "pyvenv.cfg", CLONE, 'uv pip install ".[pdf]"'),
        ("uv", "uv-receipt.toml", CLONE, 'uv tool install ".[icu,pdf]"'),
        ("uv", "pipx_metadata.json", CLONE, 'pipx install --force ".[icu,pdf]"'),
        ("pip", "pyvenv.cfg", GIT, f'pip install "lmsql[pdf] @ git+{GIT["url"]}"'),
        ("uv", "uv-receipt.toml", TAG, f'uv tool install "lmsql[icu,pdf] @ git+{GIT["url"]}@v3"'),
    ],
)
def test_the_command_suits_the_install(installer, marker, origin, command, tmp_path, monkeypatch):
    record = tmp_path / "lmsql-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: lmsql\n")
    (record / "INSTALLER").write_text(installer)
    (record / "direct_url.json").write_text(json.dumps(origin))
    (tmp_path / marker).touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(extras, "has_extra", lambda extra: extra == "icu")
    assert f"`{command}`" in extras.how_to_install("pdf")


def test_every_extra_is_known():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert {*extras.MODULES, "dev"} == set(project["optional-dependencies"])
