"""A chat as WhatsApp exports it, on Android or iOS. Its dates follow the phone's locale."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time
from itertools import chain, pairwise

from lmsql.readers.formats.content import check_size
from lmsql.readers.formats.record import Record, RecordFile
from lmsql.readers.formats.turns import may_be_name
from lmsql.readers.sources.remarks import Remark

# Marks of direction. iOS also puts the first before whatever the app itself wrote.
_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"
_MARK = re.compile(f"[{_MARKS}]")
_DATE = r"(?P<date>\d{1,4}(?:\u200f?[./-] ?\d{1,4}){2})"
# Words may stand on either side: `klo 9.01`, `下午3:45`, `9:01 p. m.`
_WORDS = r"[^\d\[\]:–-]{0,20}?"
_TIME = (
    rf"(?P<time>{_WORDS}(?P<hour>\d\d?)(?:[:.]| h )(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"{_WORDS})"
)
_HEADS = [
    re.compile(rf"[{_MARKS}]*{head}")
    for head in (
        rf"{_DATE}(?!\d){_TIME}(?:\s[-–]\s|(?<=\S):\s)",  # Android, and iOS until 2017.
        rf"\[[{_MARKS}]*{_DATE}(?!\d){_TIME}\]\s",  # iOS
        rf"\[{_TIME}[,\s]\s?{_DATE}\]\s",  # Copied from the screen.
    )
]
_SPEAKER = re.compile(r"([^:\"“„«]{1,80}):(?:\s|$)")
_AFTERNOON = re.compile(
    r"(?i)\bp\.?\s?m\b|nachm|abends|\bmittags|tarde|noche|noite|afternoon|evening|night|ös|\bch\b|"
    r"μ\.?μ|下午|晚上|中午|傍晚|午後|오후|م"
)
_MORNING = re.compile(
    r"(?i)\ba\.?\s?m\b|nachts|madrugada|öö|\bsa\b|π\.?μ|上午|凌晨|半夜|午前|오전|ص"
)
# What stands for a picture, a call or a deleted message.
_PLACEHOLDER = re.compile(
    r"<[^\W\d][^<>]{2,200}>|[^<>]{1,200}\.[a-z][a-z0-9]{1,4} \((?:\w+ )?(?:attached|angehängt|"
    r"adjunto|joint|anexado|allegato|bijgevoegd|добавлен|ekli)\)|[A-Z]{3}-\d{8}-WA\d+\.\w+ \(.*\)|"
    r"(?:image|video|audio|sticker|GIF|Contact card|.{0,200}document|video note) omitted|null|"
    r"Missed (?:group )?(?:voice|video) call|(?:[Ll]ocation: https://maps|live location shared).*|"
    r"(?:This message was deleted|You deleted this message|Waiting for this message|"
    r"Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|"
    r"Eliminaste este mensaje|Ce message a été supprimé|Vous avez supprimé ce message|"
    r"Mensagem apagada|Esta mensagem foi apagada|Questo messaggio è stato eliminato|"
    r"Hai eliminato questo messaggio|Dit bericht is verwijderd|Данное сообщение удалено)\.?|"
    r"Messages (?:and calls|to this \w+) are .{0,20}end-to-end encrypt.*"
)
# And what follows a caption or an edited message.
_APPENDED = re.compile(
    r"\u200e<[^<>]{1,200}>$|(?<=\s)\u200e[^\W\d]+(?: [^\W\d]+){1,2}$|"
    r"<[^<>]{0,40}(?:edit|bearbeitet|modifi|bewerkt|измен)[^<>]{0,40}>$"
)
_LEFT_OUT = Remark("Left out the app's own lines, such as those for media, in {files}")
_GUESSED = Remark(
    "No date tells the day from the month, so guessed their order in {files}",
    "If that is wrong, export a stretch of the chat that has a day after the 12th.",
    "If that is wrong, export a stretch of the chat that has a day after the 12th.",
    warns=True,
)


@dataclass
class _Message:
    place: int
    head: re.Match[str] | None  # None for text before the first.
    lines: list[str]

    @property
    def numbers(self) -> list[int]:
        return [int(each) for each in re.findall(r"\d+", self.head["date"] if self.head else "")]


def read_whatsapp(file: RecordFile) -> Iterator[Record]:
    """Messages wait only until one shows whether the day or the month comes first."""
    messages, held, size = _messages(file), [], 0
    for message in messages:
        held.append(message)
        check_size(size := size + sum(map(len, message.lines)), file.source.name)
        if max(message.numbers[:2], default=0) > 12:
            break
    day_first, has_left_out = _is_day_first([each for each in held if each.head], file), False
    for message in chain(held, messages):
        if record := _record(message, day_first):
            yield record
        else:
            has_left_out = True
    if has_left_out:
        file.source.remarks.add(_LEFT_OUT, file.source.name)


def is_chat(opening: str) -> bool:
    """A log has dated lines too, but with seconds, and with the year first or no brackets."""
    head = _head(opening.partition("\n")[0])
    if not head or not seems_chat(opening):
        return False
    is_own = "\u200e" in opening or not head["second"]
    return is_own or ("[" in head[0] and not head["date"][:4].isdigit())


def seems_chat(opening: str) -> bool:
    heads = [(head, line) for line in opening.split("\n") if (head := _head(line))]
    labels = [label[1] for head, line in heads if (label := _SPEAKER.match(line, head.end()))]
    is_prefaced = "WhatsApp" in opening or "end-to-end" in opening
    names = sum(map(may_be_name, labels))
    return names >= 2 - is_prefaced and 2 * names > (len(labels) if is_prefaced else len(heads))


def _head(line: str) -> re.Match[str] | None:
    return next(filter(None, (head.match(line) for head in _HEADS)), None)


def _messages(file: RecordFile) -> Iterator[_Message]:
    """All of a file's heads are alike. One of another kind was pasted into a message."""
    message, kind = None, None
    for number, line in file.lines():
        head = kind.match(line) if kind else _head(line)
        if head or (not message and line.strip()):
            if message:
                yield message
            message, kind = _Message(number, head, [line]), head.re if head else None
        elif message:
            message.lines.append(line)
    if message:
        yield message


def _is_day_first(messages: list[_Message], file: RecordFile) -> bool:
    dates = [each.numbers for each in messages]
    if not dates or max(dates[-1][:2]) > 12:
        return not dates or dates[-1][0] > 12
    head = messages[0].head
    assert head
    # No locale that writes dots has the month first.
    if "." in head["date"] or all(first == second for first, second, _ in dates):
        return True
    as_days, as_months = (
        all(a <= b for a, b in pairwise((each[2], each[1 - day], each[day]) for each in dates))
        for day in (0, 1)
    )
    if as_days != as_months:
        return as_days
    is_american = re.fullmatch(r"[1-9]\d?/[1-9]\d?/\d\d", head["date"]) and "M" in head["time"]
    guess = f"{head['date']} has the {'month' if is_american else 'day'} first"
    file.source.remarks.add(_GUESSED, file.source.name, guess)
    return not is_american


def _record(message: _Message, day_first: bool) -> Record | None:
    head, (first, *rest) = message.head, message.lines
    whole = "\n".join(message.lines)
    if not head:
        return Record(message.place, whole, {}, "lacks the date and time that open a message")
    try:
        fields = {"date": _date(message.numbers, day_first), "time": _time(head)}
    except ValueError:
        return Record(message.place, whole, {}, "has a date or a time that cannot be")
    if not (label := _SPEAKER.match(first, head.end())):
        return None
    said = first[label.end() :].strip()
    if said.startswith("\u200e") or _PLACEHOLDER.fullmatch(_MARK.sub("", said)):
        said = ""
    text = _MARK.sub("", _APPENDED.sub("", "\n".join([said, *rest]).strip())).strip()
    speaker = " ".join(_MARK.sub("", label[1]).removeprefix("~").split())
    return Record(message.place, text, {"speaker": speaker, **fields}) if text else None


def _date(numbers: list[int], day_first: bool) -> date:
    first, second, third = numbers
    if first > 31:
        return date(first, second, third)
    day, month = (first, second) if day_first else (second, first)
    return date(third + 2000 * (third < 100), month, day)


def _time(head: re.Match[str]) -> str:
    hour, words = int(head["hour"]), re.sub(r"\d", " ", head["time"])
    if _AFTERNOON.search(words) and hour < 12:
        hour += 12
    elif _MORNING.search(words) and hour == 12:
        hour = 0
    return time(hour, int(head["minute"]), int(head["second"] or 0)).isoformat()
