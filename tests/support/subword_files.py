"""Small tokenizers of the kinds that Hugging Face's hub has, each as a `--tokenizer`."""

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from lmsql.tokenize.subwords import learn

STORY = (
    "The keeper lit the lamp. The lamp lit the sea.\n\n"
    "“Who keeps the keeper?” asked the sea. The keeper didn’t\n  answer the sea.\n\n"
    "The café by the sea kept the lamp lit."
)
SENTENCES = [
    "The keeper lit the lamp.",
    "The lamp lit the sea.",
    "“Who keeps the keeper?” asked the sea.",
    "The keeper didn’t answer the sea.",
    "The café by the sea kept the lamp lit.",
]


def saved(tokenizer, path):
    tokenizer.save(str(path))
    return f"hf:{path}"


def like_gpt(path):
    """Bytes, with all the settings that would add to a text or cut it short."""
    tokenizer = Tokenizer.from_buffer(learn([SENTENCES], 280)[0].content())
    tokenizer.add_special_tokens(["<|end|>"])
    end = ("<|end|>", tokenizer.token_to_id("<|end|>"))
    tokenizer.post_processor = processors.TemplateProcessing("$A <|end|>", special_tokens=[end])
    tokenizer.enable_truncation(3)
    tokenizer.enable_padding(length=40)
    tokenizer.model.dropout = 0.9
    return saved(tokenizer, path)


def like_bert(path):
    pieces = ["[UNK]", "the", "keep", "##er", "lit", "lamp", "sea", "."]
    tokenizer = Tokenizer(models.WordPiece({piece: k for k, piece in enumerate(pieces)}))
    tokenizer.add_special_tokens(["[UNK]"])
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    return saved(tokenizer, path)


def with_real_spaces(path):
    """Characters, and bytes for the rest. Its vocabulary has a space, a tab and ARPA's <s>."""
    pieces = [*(f"<0x{byte:02X}>" for byte in range(256)), *"abc<s> \t␠", "<s", "<s>"]
    merges = [("<", "s"), ("<s", ">")]
    vocabulary = {piece: k for k, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, byte_fallback=True))
    tokenizer.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    return saved(tokenizer, path)
