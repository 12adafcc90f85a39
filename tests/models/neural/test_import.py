import json
import shutil
import subprocess
import sys

import duckdb
import pytest
from huggingface_hub import errors
from networks import byte_tokenizer, edit_config, save_network

import lmsql
from lmsql import LmsqlError

pytestmark = pytest.mark.xdist_group("neural")
COMMIT = "c0ffee" * 6 + "abcd"


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Stands for the hub, with `folder` as its one model. It lists what was asked of it."""
    asked, snapshot = [], tmp_path / "snapshots" / COMMIT
    snapshot.mkdir(parents=True)

    def download(repository, file, revision=None):
        asked.append((repository, file, revision))
        if not (folder / file).exists():
            raise errors.RemoteEntryNotFoundError.__new__(errors.RemoteEntryNotFoundError)
        return shutil.copy(folder / file, snapshot)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    return asked


def refused(db, name, message, **options):
    with pytest.raises(LmsqlError, match=message):
        db.import_("net", f"hf:{name}", **options)
    assert db.list().is_empty()
    assert not list(db.path.rglob("*.safetensors"))


def test_all_files_come_from_one_commit_which_is_recorded(cli, db, hub, folder):
    (folder / "modeling.py").write_text("")
    (row,) = cli("import", "net", "hf:owner/tiny@v2", "--format", "json").json
    assert (row["revision"], row["window"], row["outcomes"]) == (COMMIT, 64, 291)
    assert db.show("net")["revision"].item() == COMMIT
    others = ["tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    assert hub == [
        ("owner/tiny", "config.json", "v2"),
        *(("owner/tiny", f, COMMIT) for f in others),
    ]
    db.score("net", text="The lamp")
    assert len(hub) == 4


def test_a_model_needs_neither_its_folder_nor_its_place(db, folder, tmp_path):
    first = db.import_("net", f"hf:{folder}")["revision"].item()
    before = db.score("net", text="The lamp")
    save_network(folder, seed=1)
    assert db.import_("other", f"hf:{folder}")["revision"].item() != first
    shutil.rmtree(folder)
    moved = lmsql.connect(db.path.rename(tmp_path / "moved"))
    assert moved.score("net", text="The lamp").equals(before)
    assert not moved.score("other", text="The lamp").equals(before)


def test_imports_share_the_weights_until_the_last_is_dropped(db, saved):
    db.import_("one", f"hf:{saved}")
    db.import_("two", f"hf:{saved}", context="document")
    db.drop("one")
    (weights,) = db.path.rglob("*.safetensors")
    weights.write_bytes(weights.read_bytes()[:-1])
    assert db.check()["status"].to_list() == ["damaged"]
    with pytest.raises(LmsqlError, match="'two' is damaged"):
        db.predict("two")
    db.drop("two")
    assert not weights.exists()


def test_the_tokenizers_settings_name_the_symbols_before_the_config(db, folder):
    edit_config(folder, bos_token_id=50256, eos_token_id=50256)
    refused(db, folder, "names no token that ends a text")
    settings = {"eos_token": {"content": "<|endoftext|>"}}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    db.import_("net", f"hf:{folder}")
    assert db.score("net", text="The lamp")["perplexity"].is_finite().all()


def test_a_repositorys_code_is_never_run(db, folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    own = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    edit_config(folder, auto_map=own, model_type="own")
    refused(db, folder, "needs code from its own repository")
    edit_config(folder, model_type="gpt2", attn_implementation="not-installed")
    db.import_("net", f"hf:{folder}")
    assert not (tmp_path / "ran").exists()


def test_a_model_that_is_not_causal_is_refused_before_its_weights_are_fetched(db, hub, folder):
    edit_config(folder, model_type="bert", architectures=["BertForMaskedLM"])
    refused(db, "owner/bert", "not a causal language model: it is a BertForMaskedLM.*distilgpt2")
    assert [file for _, file, _ in hub] == ["config.json"]


def test_a_model_that_looks_ahead_is_refused_whatever_its_config_says(db, tmp_path):
    refused(db, save_network(tmp_path / "bert", "bert"), "depend on the tokens after them")


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", None, "has no config.json"),
        ("config.json", "{", "Cannot load"),
        ("config.json", '{"model_type": "gpt99"}', "does not know the model_type"),
        ("model.safetensors", None, "reads no pickled weights"),
        ("model.safetensors", "version https://git-lfs", "Cannot load"),
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("tokenizer_config.json", "[]", "tokenizer_config.json of .* is damaged"),
    ],
)
def test_a_missing_or_damaged_file_is_named(db, folder, file, content, message):
    (folder / file).unlink() if content is None else (folder / file).write_text(content)
    refused(db, folder, message)


def test_parts_that_do_not_belong_together_are_refused(db, folder):
    edit_config(folder, n_layer=2)
    refused(db, folder, "would be left random")
    edit_config(folder, n_layer=1, n_embd=8)
    refused(db, folder, "belong together")
    edit_config(folder, n_embd=16)
    larger = byte_tokenizer()
    larger.add_tokens(["lighthouse"])
    larger.save(str(folder / "tokenizer.json"))
    refused(db, folder, "has 291 tokens, and the network of .* only 290")


def test_a_shard_outside_the_folder_is_not_read(db, folder, tmp_path):
    (folder / "model.safetensors").rename(tmp_path / "outside.safetensors")
    index = {"weight_map": {"any": "../outside.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    refused(db, folder, "has no such safetensors file")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 1}, "`window` must be 2 or more"),
        ({"window": 65}, "at most 64 tokens"),
        ({"context": "chapter"}, "not one of sentence, document"),
        ({"unit": "lemma"}, "as it is written"),
        ({"tokenizer": "words"}, "tokens that it was trained on"),
    ],
)
def test_wrong_options_are_refused(db, saved, options, message):
    refused(db, saved, message, **options)


def test_an_unreachable_hub_gets_the_cause_and_the_remedy(db, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    refused(db, "owner/absent", "the hub cannot be reached.*or name a folder")


def test_nothing_is_fetched_for_a_path_or_a_name_without_hf(db, hub):
    refused(db, "./absent/folder", "There is no folder")
    with pytest.raises(LmsqlError):
        db.import_("net", "owner/tiny")
    assert not hub


def test_without_the_extra_only_running_a_network_is_refused(net, hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    for call in (lambda: net.import_("new", "hf:owner/tiny"), lambda: net.score("net", "story")):
        with pytest.raises(LmsqlError, match=r'pip install "\.\[neural\]"'):
            call()
    assert not hub
    assert net.check()["status"].to_list() == ["ok", "ok"]


def test_other_commands_do_not_import_pytorch(net):
    script = (
        "import sys, lmsql; db = lmsql.connect(sys.argv[1]); db.list(); db.sql('from models');"
        "sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, net.path]).returncode == 0


def test_what_needs_ngrams_says_that_a_network_has_none(net, tmp_path, file):
    calls = [
        lambda: net.export("net", tmp_path / "net.arpa"),
        lambda: net.prune("small", "net", threshold=0.1),
        lambda: net.index("net"),
        lambda: net.load("net"),
        lambda: net.filter("net", file("The lamp.\n")),
        lambda: net.prob("net", "The", explain=True),
        lambda: net.sql("from probabilities('net')"),
        lambda: lmsql.connect(net.path, engine="spark").perplexity("net", "story"),
    ]
    for call in calls:
        with pytest.raises(LmsqlError, match="'net' is a neural model"):
            call()
    assert "score('net', TEXT)" in net.show_sql(lambda db: db.perplexity("net", "story"))


@pytest.mark.slow
def test_a_catalog_file_says_that_it_cannot_run_a_network(net, saved, tmp_path):
    net.add("pieces", tmp_path / "text-1.txt", tokenizer=f"hf:{saved}")
    net.catalog(tmp_path / "catalog.duckdb")
    with duckdb.connect(tmp_path / "catalog.duckdb") as connection:
        for call in ("score('net', 'pieces')", "predict('net', 'The')"):
            with pytest.raises(duckdb.Error, match="Only lmsql can run a neural model"):
                connection.sql(f"from {call}").fetchall()
