"""Each language's function words: Snowball's list, or else stop-words'.

stop-words has more languages, but its longer lists take in content words such as "old" and "man".
"""

import tomllib
from importlib.resources import files

from lmsql.text.language.codes import find_language

_FILED_AS = {"nb": "no", "nn": "no"}
# The lists were made for tokenizers that split at every apostrophe.
_WITH_APOSTROPHES = {
    "ca": "d' l' m' n' s' t'",
    "en": "i'm i've i'd i'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's "
    "we're we've we'd we'll they're they've they'd they'll that's there's here's what's who's "
    "let's isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't "
    "shan't shouldn't can't couldn't mustn't",
    "fr": "c' d' j' l' m' n' s' t' qu' jusqu' lorsqu' puisqu' quoiqu'",
    "it": "c' d' l' m' n' s' t' v' ch' un' all' coll' dall' dell' nell' sull' quell' quest' anch'",
}
# These copies of the lists lack these.
_LEFT_OUT = {"en": "would could ought cannot", "fr": "les ils elles cet cette"}


def stop_words(language: str) -> list[str] | None:
    """The list for a code or an English name; None if there is none."""
    from stop_words import safe_get_stop_words

    code = find_language(language)
    if code is None:
        return None
    lists = tomllib.loads((files(__package__) / "stop_lists.toml").read_text(encoding="utf-8"))
    listed = lists.get(_FILED_AS.get(code, code), "").split() or safe_get_stop_words(code)
    further = f"{_WITH_APOSTROPHES.get(code, '')} {_LEFT_OUT.get(code, '')}".split()
    return sorted({*filter(None, listed), *further}) or None
