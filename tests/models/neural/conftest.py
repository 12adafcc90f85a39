import shutil

import pytest
from networks import STORY, Alone, save_network


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    return save_network(tmp_path_factory.mktemp("network"))


@pytest.fixture
def folder(saved, tmp_path):
    """A copy that a test may damage."""
    return shutil.copytree(saved, tmp_path / "network")


@pytest.fixture(scope="session")
def alone(saved):
    return Alone(saved)


@pytest.fixture
def net(db, saved, file):
    """A warehouse with the model `net` and the corpus `story`."""
    db.import_("net", f"hf:{saved}")
    db.add("story", file(STORY))
    return db
