"""Networks that differ from GPT-2 in their special tokens, their files or their class."""

import json
import shutil

import numpy as np
import pytest
from networks import Alone, byte_tokenizer, edit_config, save_network
from tokenizers import processors

from lmsql import LmsqlError

pytestmark = pytest.mark.xdist_group("neural")
TEXT = "A ship saw the lamp and turned away, and the sea was calm"


def logs(rows):
    return pytest.approx(rows["probability"].log().to_list(), abs=1e-4)


def with_special(token):
    """Its id is 290."""
    tokenizer = byte_tokenizer()
    tokenizer.add_special_tokens([token])
    return tokenizer


@pytest.mark.parametrize("listed", [0, [0, 290]])
def test_the_end_token_is_the_configs(db, tmp_path, caplog, listed):
    folder = save_network(tmp_path / "net", tokenizer=with_special("<turn>"), eos_token_id=listed)
    alone = Alone(folder)
    (folder / "tokenizer_config.json").write_text(json.dumps({"eos_token": "<turn>"}))
    db.import_("net", f"hf:{folder}")
    assert "and its tokenizer with <turn>" in caplog.text
    expected = alone.logs([0, *alone.tokens("The lamp"), 0])
    assert expected == logs(db.score("net", text="The lamp", by="token"))


def test_a_default_of_the_configs_class_yields_to_the_tokenizer(db, tmp_path):
    folder = save_network(tmp_path / "net", "llama", with_special("<end>"))
    config = json.loads((folder / "config.json").read_text())
    del config["eos_token_id"]
    (folder / "config.json").write_text(json.dumps(config))
    alone = Alone(folder)
    (folder / "tokenizer_config.json").write_text(json.dumps({"eos_token": "<end>"}))
    db.import_("net", f"hf:{folder}")
    expected = alone.logs([0, *alone.tokens("The lamp"), 290])
    assert expected == logs(db.score("net", text="The lamp", by="token"))


@pytest.mark.parametrize("sign", ["own token", "added by the tokenizer", "add_bos_token"])
def test_a_network_that_needs_its_start_token_has_it_in_each_window(db, tmp_path, sign):
    tokenizer, bos = with_special("<start>"), 290 if sign == "own token" else 0
    if sign == "added by the tokenizer":
        start = ("<|endoftext|>", 0)
        tokenizer.post_processor = processors.TemplateProcessing(f"{start[0]} $A", None, [start])
    folder = save_network(tmp_path / "net", "llama", tokenizer, bos_token_id=bos)
    alone = Alone(folder)
    if sign == "add_bos_token":
        (folder / "tokenizer_config.json").write_text(json.dumps({sign: True}))
    db.import_("net", f"hf:{folder}", window=6)
    tokens = [bos, *alone.tokens(TEXT), 0]
    rows = db.score("net", text=TEXT, by="token")
    seen = (rows["matched_order"] - 1).to_list()
    assert seen[:12] == [1, 2, 3, 4, 5, 6, 4, 5, 6, 4, 5, 6]
    expected = [
        alone.after([bos, *tokens[at - n + 1 : at]])[tokens[at]] for at, n in enumerate(seen, 1)
    ]
    assert expected == logs(rows)
    for typed in ("The", "<BOS>The", TEXT):
        read = [bos, *alone.tokens(typed.removeprefix("<BOS>"))[-5:]]
        assert [alone.after(read)[0]] == logs(db.prob("net", "<EOS>", after=typed))


def test_a_cached_model_in_several_files_is_imported_offline(db, tmp_path, monkeypatch):
    cached, commit = tmp_path / "cache" / "models--owner--tiny", "ab" * 20
    folder = save_network(cached / "snapshots" / commit, shard="10KB")
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cached.parent))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert db.import_("net", "hf:owner/tiny")["revision"].item() == commit
    alone = Alone(folder)
    expected = alone.logs([0, *alone.tokens("The lamp"), 0])
    assert expected == logs(db.score("net", text="The lamp", by="token"))
    first, _, *_ = sorted(folder.glob("*.safetensors"))
    shutil.move(first, tmp_path)
    with pytest.raises(LmsqlError, match="the hub cannot be reached"):
        db.import_("partial", "hf:owner/tiny")


SIZES = {
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
ROPE = {"rope_type": "default", "mrope_section": [2, 1, 1], "rope_theta": 1e4}
MULTIMODAL = {
    "llava": ({}, SIZES),
    "mistral3": ({"model_type": "mistral"}, SIZES | {"head_dim": 8}),
    "gemma3": ({}, SIZES),
    "qwen2_vl": ({"rope_parameters": ROPE}, {"depth": 1, "embed_dim": 16, "hidden_size": 16}),
    "llama4": ({"intermediate_size_mlp": 32, "num_local_experts": 2}, SIZES),
}


@pytest.mark.parametrize("kind", MULTIMODAL)
def test_the_causal_model_inside_a_multimodal_class_is_imported(db, tmp_path, kind):
    import torch
    import transformers

    own, vision = MULTIMODAL[kind]
    text = SIZES | own | {"vocab_size": 290, "num_key_value_heads": 2, "head_dim": 8}
    text |= {"bos_token_id": 0, "eos_token_id": 0, "max_position_embeddings": 64}
    config = transformers.AutoConfig.for_model(
        kind, text_config=text | {"initializer_range": 0.4}, vision_config=dict(vision)
    )
    whole = transformers.AutoModelForImageTextToText.from_config(config).eval()
    whole.save_pretrained(folder := tmp_path / "net")
    (tokenizer := byte_tokenizer()).save(str(folder / "tokenizer.json"))
    assert db.import_("net", f"hf:{folder}")["window"].item() == 64

    def after(tokens):
        with torch.no_grad():
            return whole(input_ids=torch.tensor([tokens])).logits[0, -1].log_softmax(0).numpy()

    tokens = [0, *tokenizer.encode("The lamp shone").ids, 0]
    expected = [after(tokens[:at])[tokens[at]] for at in range(1, len(tokens))]
    assert expected == logs(db.score("net", text="The lamp shone", by="token"))
    tokens.pop()
    for _ in range(3):
        tokens += [int(np.argmax(after(tokens)))] * (tokens[-1] != 0)
    generated = db.generate("net", prompt="The lamp shone", temperature=0, max_tokens=3)
    assert generated["text"].item() == tokenizer.decode(tokens)


def test_a_multimodal_model_with_an_encoder_of_text_is_refused(db, folder):
    edit_config(folder, model_type="udop", architectures=["UdopForConditionalGeneration"])
    with pytest.raises(LmsqlError, match="not a causal language model"):
        db.import_("net", f"hf:{folder}")
