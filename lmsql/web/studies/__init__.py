"""The questions of the screen Explore. Each has its form in the template of that name."""

from collections.abc import Callable
from dataclasses import dataclass

from lmsql.web.studies import contents, pairs, words
from lmsql.web.studies.study import Study
from lmsql.web.views import Panel


@dataclass(frozen=True)
class Question:
    """It has no answer until the address has the fields that it `needs`."""

    name: str
    asks: str
    panels: Callable[[Study], list[Panel]]
    needs: tuple[str, ...] = ()


GROUPS = {
    "Its words": {
        "words": Question("Frequencies", "Which words and n-grams are commonest?", words.commonest),
        "phrases": Question("Phrases", "Which fixed phrases does it use?", words.phrases),
        "rising": Question("Rise and fall", "Which words grow commoner, or rarer?", words.rising),
        "similar": Question(
            "Similar words", "Which words are used as this one is?", words.similar, ("word",)
        ),
    },
    "What is in it": {
        "names": Question("Names", "Who is in it, and who appears with whom?", contents.names),
        "topics": Question("Topics", "What is it about?", contents.topics),
        "dictionary": Question(
            "Dictionaries",
            "How often does it use the words on my lists?",
            contents.dictionary,
            ("dictionary",),
        ),
        "measures": Question("Measures", "How long, varied and readable is it?", contents.measures),
    },
    "Beside another text": {
        "changes": Question(
            "Changed meanings", "Which words are used differently?", pairs.changes, ("against",)
        ),
        "echoes": Question("Echoes", "Which passages are shared?", pairs.echoes, ("against",)),
        "copies": Question("Copies", "Which documents repeat others?", pairs.copies),
        "labels": Question(
            "Attribution",
            "Who wrote each document, or what kind is it?",
            pairs.labels,
            ("against", "label"),
        ),
    },
}
QUESTIONS = {key: each for group in GROUPS.values() for key, each in group.items()}
