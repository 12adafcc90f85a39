"""What separates tokens, lines and paragraphs. Python, Rust and RE2 read these patterns alike."""

ASCII_SPACE = " \t\n\r\v\f"
# Unicode's White_Space property.
WHITE_SPACE = (
    f"{ASCII_SPACE}\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009"
    "\u200a\u2028\u2029\u202f\u205f\u3000"
)
# Hints for typesetting, which are no part of a word's spelling: the soft hyphen, word joiners
# and direction marks.
HINTS = "\xad\u2060\ufeff\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
# These are part of the spelling inside a Persian or Indic word, and nothing on their own.
JOINERS = "\u200c\u200d"
# All that shows nothing; U+200B is the zero-width space.
BLANK = f"{WHITE_SPACE}\u200b{HINTS}{JOINERS}"
# Scripts with no space between words, as ranges: Han and kana, then Thai, Lao, Myanmar and Khmer.
IDEOGRAPHIC = (
    "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
UNSPACED = f"{IDEOGRAPHIC}\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
# The token that stands for a run of white space.
SPACE_FORM = "▁"
# In prose, this is one space.
LINE_BREAK = r"[ \t]*[\r\n][ \t\r\n]*"
# Only for Python, which alone can look ahead.
LINE_END = r"(?:\r\n|\n|\r(?!\n))"


def blank_line(spaces: str) -> str:
    """A pattern for two line ends with only spaces between. CR LF is one line end."""
    space = "[" + spaces.replace("\n", "").replace("\r", "") + "]"
    return rf"(?:\n{space}*[\r\n]|\r{space}*\r|\r{space}+\n)"
