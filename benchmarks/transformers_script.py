"""`transformers` alone, with sentences batched by length: transformers_script.py NAME LINES."""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

BATCH_TOKENS = 512


def batches(sentences: list[list[int]]) -> Iterator[list[int]]:
    """The sentences' numbers."""
    waiting = sorted(range(len(sentences)), key=lambda number: -len(sentences[number]))
    while waiting:
        size = max(1, BATCH_TOKENS // (len(sentences[waiting[0]]) - 1))
        yield waiting[:size]
        del waiting[:size]


def main(name: str, file: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=True)
    model = AutoModelForCausalLM.from_pretrained(name, local_files_only=True)
    end, lines = tokenizer.eos_token_id, Path(file).read_text(encoding="utf-8").splitlines()
    sentences = [[end, *tokens, end] for tokens in tokenizer(lines)["input_ids"]]
    found = {}
    with torch.inference_mode():
        for numbers in batches(sentences):
            rows = [torch.tensor(sentences[number]) for number in numbers]
            ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
            logs = model(ids[:, :-1], use_cache=False).logits.log_softmax(2)
            chosen = logs.gather(2, ids[:, 1:, None])[:, :, 0].tolist()
            for number, row in zip(numbers, chosen, strict=True):
                found[number] = row[: len(sentences[number]) - 1]
    print(json.dumps([{"probability": math.exp(x)} for n in sorted(found) for x in found[n]]))


if __name__ == "__main__":
    main(*sys.argv[1:])
