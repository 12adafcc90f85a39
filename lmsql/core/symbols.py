"""The ids that every model reserves. Words follow, so a literal "<UNK>" stays a word."""

BOS = 0
EOS = 1
UNK = 2
FIRST_WORD = 3

SYMBOLS = {"<BOS>": BOS, "<EOS>": EOS, "<UNK>": UNK}

# In ARPA files and exported tokens, a word that looks like a symbol gets one more backslash.
LOOKALIKE = r"(?i)^\\*(?:</?s>|<unk>)$"
ESCAPE = "\\"

LARGEST_ORDER = 10


def symbols_for(*, boundaries: bool, open_vocabulary: bool) -> dict[str, int]:
    """The symbols that a vocabulary holds beside its words."""
    held = {BOS: boundaries, EOS: boundaries, UNK: open_vocabulary}
    return {symbol: id_ for symbol, id_ in SYMBOLS.items() if held[id_]}
