"""Who speaks in a TEI play or transcript of speech, and where."""

import re
from collections import Counter
from contextlib import suppress

from lmsql.readers.formats.content import one_line
from lmsql.readers.formats.turns import clock
from lmsql.readers.formats.xml_trees import XML_ID, Element, tag_of, words_of

# What is said of a person, as an attribute or an element. The last two are the BNC's.
_TRAITS = {
    **{name: name for name in ("sex", "gender", "age", "role", "occupation", "dialect")},
    "ageGroup": "age_group",
    "soc": "social_class",
}
_DIVISIONS = {
    **dict.fromkeys(["act", "acte", "akt", "acto", "atto"], "act"),
    **dict.fromkeys(["scene", "scène", "szene", "escena", "scena"], "scene"),
}
_UNITS = {"ms": 0.001, "s": 1, "min": 60, "h": 3600}


def is_turn(element: Element, is_tei: bool) -> bool:
    """Outside TEI, <u> may underline."""
    return tag_of(element) in ("sp", "u") and (
        is_tei or "who" in element.attrib or element.find("{*}speaker") is not None
    )


def is_dialogue(document: Element, turns: list[Element]) -> bool:
    """Whether most of its body is turns, unlike a novel with one scene in it."""
    if not turns:
        return False
    body = next(document.iter("{*}body"), document)
    directions = sum(map(_letters, body.iter("{*}stage", "{*}head")))
    return 2 * sum(map(_letters, turns)) > _letters(body) - directions


def _letters(element: Element) -> int:
    return sum(len(str(text).strip()) for text in element.itertext())


def person_name(holder: Element) -> str | None:
    """Its element may also hold dates, identifiers and other spellings."""
    person = next(holder.iter("{*}persName"), holder)
    parts = list(person.iter("{*}forename", "{*}nameLink", "{*}surname"))
    if parts and not (person.text or "").strip():
        parts.sort(key=lambda part: tag_of(part) == "surname")
        return " ".join(filter(None, map(words_of, parts)))
    return words_of(person)


def trait(person: Element, name: str) -> str | None:
    if (child := person.find(f"{{*}}{name}")) is not None and name != "role":
        return one_line(person.get(name) or child.get("value")) or words_of(child)
    return one_line(person.get(name))


class Cast:
    """The people and the moments that a file declares, by their ids."""

    def __init__(self, file: Element) -> None:
        found = file.iter("{*}castItem", "{*}role", "{*}person", "{*}personGrp", "{*}when")
        self._declared = {key: each for each in found if (key := each.get(XML_ID, each.get("id")))}
        self._labels: dict[str, str] = {}
        self._numbers: dict[Element, int | str] = {}

    def fields(self, turns: list[Element]) -> list[dict[str, object]]:
        """Those of each turn of one document. Namesakes are told apart by their ids."""
        keys = {key for turn in turns for key in self._who(turn)}
        people = {key: self._person(key) for key in keys}
        uses = Counter(person["speaker"] for person in people.values())
        for key, person in people.items():
            if uses[person["speaker"]] > 1:
                person["speaker"] = f"{person['speaker']} ({key})"
        found = (self._speakers(turn, [people[key] for key in self._who(turn)]) for turn in turns)
        # In this order, a citation names the speaker and the act.
        return [
            {"speaker": None, **self._place(turn), **speakers}
            for turn, speakers in zip(turns, found, strict=True)
        ]

    def _who(self, turn: Element) -> list[str]:
        """Pointers such as `#ada #ben`, or one name."""
        keys = [each.rpartition("#")[2] for each in turn.get("who", "").split()]
        are_ids = "#" in turn.get("who", "") or all(key in self._declared for key in keys)
        return keys if are_ids else [" ".join(keys)]

    def _person(self, key: str) -> dict[str, str | None]:
        if (person := self._declared.get(key)) is None:
            return {"speaker": key}
        named = next(person.iter("{*}persName", "{*}name", "{*}role"), None)
        traits = {column: trait(person, name) for name, column in _TRAITS.items()}
        return {"speaker": (None if named is None else person_name(named)) or key, **traits}

    def _speakers(
        self, turn: Element, people: list[dict[str, str | None]]
    ) -> dict[str, str | None]:
        """Those who speak together have only the traits that they share."""
        if not people:
            label = turn.find("{*}speaker")
            name = ((None if label is None else words_of(label)) or "").rstrip(" .:,")
            return {"speaker": self._labels.setdefault(name.casefold(), name)}
        shared = {k: v for k, v in people[0].items() if all(p.get(k) == v for p in people)}
        return {**shared, "speaker": "; ".join(str(person["speaker"]) for person in people)}

    def _place(self, turn: Element) -> dict[str, object]:
        place: dict[str, object] = {}
        for division in reversed(list(turn.iterancestors())):
            if kind := _DIVISIONS.get(division.get("type", "").lower()):
                place[kind] = self._number(division)
        return {**place, "time": self._time(turn.get("start", "").removeprefix("#"))}

    def _number(self, division: Element) -> int | str:
        """Its own, or else its place among its like."""
        if division not in self._numbers:
            parent = division.getparent()
            beside = [division] if parent is None else parent
            alike = (each for each in beside if each.get("type") == division.get("type"))
            for number, each in enumerate(alike, 1):
                own = one_line(each.get("n")) or str(number)
                self._numbers[each] = int(own) if re.fullmatch("[0-9]{1,9}", own) else own
        return self._numbers[division]

    def _time(self, key: str) -> str | None:
        """Of a <when> that is absolute, or counts from the start of its timeline."""
        if (when := self._declared.get(key)) is None or (line := when.getparent()) is None:
            return None
        if found := re.search(r"\d\d:\d\d:\d\d", when.get("absolute", "")):
            return found[0]
        since = self._declared.get(when.get("since", "").removeprefix("#"))
        if since is None or since is line[0]:
            unit = _UNITS.get(when.get("unit") or line.get("unit", "s"), 1)
            with suppress(ValueError, OverflowError):
                return clock(float(when.get("interval", "0" if when is line[0] else "")) * unit)
        return None
