"""Tiny networks made on the spot, and what `transformers` alone makes of them."""

import json
from pathlib import Path

END = "<|endoftext|>"
STORY = (
    "The keeper lit the lamp. The lamp shone on the sea. A ship saw the lamp and turned away.\n\n"
    "The keeper slept. The sea was calm, and the ship sailed on.\n"
)


def byte_tokenizer():
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=290, special_tokens=[END], initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator([STORY], trainer)
    return tokenizer


def save_network(folder, kind="gpt2", tokenizer=None, seed=0, shard="1GB", **settings):
    """Its weights are large, so that every token of a history makes a difference."""
    import torch
    import transformers

    tokenizer = tokenizer or byte_tokenizer()
    usual = {
        "vocab_size": tokenizer.get_vocab_size(),
        "hidden_size": 16,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 64,
        "initializer_range": 0.4,
        "bos_token_id": 0,
        "eos_token_id": 0,
    }
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(kind, **usual | settings)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(
        folder, max_shard_size=shard
    )
    tokenizer.save(str(Path(folder, "tokenizer.json")))
    return folder


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


class Alone:
    """One token at a time, with no batch, window or memory."""

    def __init__(self, name):
        import transformers

        self.module = transformers.AutoModelForCausalLM.from_pretrained(name).eval()
        self.tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(name)

    def tokens(self, text):
        return self.tokenizer(text, add_special_tokens=False)["input_ids"]

    def after(self, history):
        """The natural logarithm of each token's probability."""
        import torch

        with torch.no_grad():
            return self.module(torch.tensor([history])).logits[0, -1].log_softmax(0).numpy()

    def logs(self, tokens):
        return [float(self.after(tokens[:at])[tokens[at]]) for at in range(1, len(tokens))]
