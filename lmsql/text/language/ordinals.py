"""Whether the stop after a number makes it an ordinal (am 3. Mai) or ends the sentence (Haus 12.).

Stored corpora depend on these lists, so a change needs a new version of the tokenizer's rules.
"""

import re

# These write an ordinal with a stop: am 3. Mai, II. Ramses.
DOTTED_ORDINALS = frozenset(
    {"cs", "da", "de", "et", "fi", "hr", "hu", "nb", "nn", "no", "sk", "sl", "tr"}
)

# Words that have a capital only at the start of a sentence. German gives one to every noun, and
# Turkish to many that follow an ordinal (2. Dünya Savaşı), so there a capital alone says nothing.
_OPENERS = {
    "de": re.compile(
        "Der|Die|Das|De[mns]|Ein(?:e[mnrs]?)?|(?:Dies|Jen|Jed|All|Beid|Viel|Manch|Welch)e[mnrs]?|"
        "(?:Mein|Dein|Sein|Ihr|Unser|Kein)(?:e[mnrs]?)?|Ich|Du|Er|Sie|Es|Wir|Man|Dies|Ih[mn]|Mir|"
        "Uns|Niemand|Nichts?|Nie|Ja|Nein|Und|Oder|Aber|Doch|Denn|Als|Also|Wenn|Weil|Ob|Obwohl|"
        "Während|Bevor|Nachdem|A[bmn]|I[mn]|Ins|Um|Auf|Aus|Beim?|Bis|Durch|Für|Gegen|Hinter|Mit|"
        "Nach|Neben|Ohne|Seit|Trotz|Über|Unter|Vo[mnr]|Wegen|Zu[mr]?|Zwischen|Dort|Hier|Dann|Da|"
        "Da(?:bei|durch|für|gegen|her|mals|mit|nach|neben|ran|rauf|rin|rum|ss|von|vor|zu)|Deshalb|"
        "Heute|Gestern|Jetzt|Nun|Bald|Später|Zuvor|Zuerst|Zudem|Außerdem|Trotzdem|Dennoch|Jedoch|"
        "Allerdings|Leider|Vielleicht|Immer|Oft|Auch|Noch|Nur|Schon|So|Wer|Was|Wie|Wo|Wann|Warum|"
        "Ist|Sind|War|Hat|Bitte"
    ),
    "tr": re.compile(
        "B[ue]n?|Şu|O|Sen|Biz|Siz|Onlar|Onu|Onun|Bun(?:u|un|a|lar)|(?:Bu|O|Şu)ra(?:da|sı|ya|dan)|"
        "Bir|Ama|Ancak|Fakat|Ve|Çünkü|Sonra|Şimdi|Ayrıca|Daha|Her|Hiç|Ne|Neden|Nasıl|Kim|Eğer|"
        "Yani|Bugün|Dün|Yarın|Evet|Hayır"
    ),
}
_GERMAN_MONTH = re.compile(
    "Jan(?:uar)?|Jänner|Feb(?:ruar)?|März|Apr(?:il)?|Mai|Ju[nl]i|Aug(?:ust)?|Sep(?:t|tember)?|"
    "Okt(?:ober)?|Nov(?:ember)?|Dez(?:ember)?"
)
_GERMAN_DETERMINER = re.compile(
    "(?i)d(?:er|ie|as|e[mns])|[ai]m|ans|ins|beim|vom|zu[mr]|(?:dies|jed)e[mnrs]?|"
    "(?:[dkms]?ein|ihr|unser)(?:e[mnrs]?)?"
)
# A noun that the number labels, as in Seite 12. One in -s is more often a genitive: Goethes 80.
_GERMAN_LABEL = re.compile(r"[A-ZÄÖÜ]\w*(?:[^\Ws]|aus|eis)|Vers|Bus|Nr\.|S\.|um")

_NUMBER = re.compile(r"(?:(?P<word>\S+) +)?(?<![\w.,:])(?P<number>\d{1,3}|[IVX]+)\.$")
_WORD = re.compile(r" *(\w*)")
_REACH = 40


def ends_in_ordinal(proposed: str, following: str, language: str) -> bool | None:
    """For a proposed sentence and the text after it. None if it does not end in a short number."""
    found = _NUMBER.search(proposed, max(0, len(proposed) - _REACH))
    if not found:
        return None
    before, number = found["word"], found["number"]
    after = next(_WORD.finditer(following))[1]
    if before is None or before.endswith(":") or after.islower():  # An item of a list, or a date.
        return True
    if language in _OPENERS and _OPENERS[language].fullmatch(after):
        return False
    if language == "de" and (
        _GERMAN_MONTH.fullmatch(after) or _GERMAN_DETERMINER.fullmatch(before)
    ):
        return True
    if number.isdigit() and len(number) == 3:
        return False
    if not (number.isdigit() and after.istitle()):
        return True
    if language == "de":
        opens = found.start() == 0 and not before.endswith(".")  # Ab 3. Klasse has no noun.
        return opens or not _GERMAN_LABEL.fullmatch(before)
    return language in _OPENERS
