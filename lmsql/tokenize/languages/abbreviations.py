"""Each language's words that keep a stop, a colon or an apostrophe, as patterns."""

import re

# A name follows these, so they end no sentence. Every language meets the English ones.
_ENGLISH_TITLES = (
    "Mr|Mrs|Ms|Messrs|MM|Mme|Mlle|Mgr|Dr|Prof|Rev|Hon|Capt|Col|Gen|Lt|Lieut|Sgt|Maj|Adm|Gov|Sen|"
    "Rep|Pres|MR|MRS|DR"
)
_TITLES = {
    "ca": "Sr|Sra|Srs|Dra|Mn",
    "de": "Hr|Hrn|Fr|Frl|Dipl|Ing|hl|sog|bzw|vgl|Vgl|ca|inkl|ggf|evtl",
    "es": "Sr|Sra|Srta|Sres|Dra|Dña|Lic|Ing|Sto|Sta",
    "fr": "Mmes|Mlles|Pr",
    "it": "Sig|sig|Sigg|Dott|dott|prof|Avv|avv|Ing|ing|On|Mons",
    "nl": "dhr|Dhr|mevr|Mevr|mr|dr|drs|ir|prof|bijv",
    "pl": "prof|inż|św|np|tzw|tzn|ul",
    "pt": "Sr|Sra|Srta|Dra|Profa|Eng|Exmo|Exma|Sto|Sta",
    "ru": "проф|акад|тов|св|ул|напр",
    "tr": "Doç|Yrd|Av|Sn|Op|Uzm|Öğr|Org|Alb|Hz|bkz|Bkz|M[.][ÖS]",
}

# Only those that are not also words: "no." and "sat." more often end a sentence.
_SHORTENED_ANYWHERE = "St|ST|Ste|Mt|Jr|Sr|Inc|Ltd|Co|Corp|Bros|etc|vs|cf|ibid|pp"
_SHORTENED = {
    "ca": "pàg|núm|av|aprox|ex",
    "de": "usw|Nr|Bd|Abb|Abs|Kap|Str|Jh|Mio|Mrd|Tel|geb|gest|Feb|Aug|Sept|Okt|Nov|Dez|[dsuvz]",
    "en": "Esq|Dept|Univ|Ave|Blvd|Rd|Fig|Vol|Ch|Chap|Jan|Feb|Apr|Aug|Sep|Sept|Oct|Nov|Dec|viz|"
    "approx|vol",
    "es": "Ud|Uds|Vd|Vds|pág|págs|núm|Avda|aprox|ej|EE|UU",
    "fr": "av|apr|bd|chap|éd|env|ex|fig|janv|févr|avr|juil|oct|nov|déc|p",
    "it": "ecc|pag|pagg|cap|fig|vol|cfr|sec",
    "nl": "enz|blz|nr|ca|resp|evt",
    "pl": "itd|itp|godz|tys|str|r",
    "pt": "pág|págs|núm|Av|Ltda|aprox|séc",
    "ru": "гг|др|пр|руб|коп|стр|тыс|млн|млрд|см|[гдепт]",
    "tr": "vb|vd|yy|Cad|Sok|Mah|Apt|Şti|örn",
}

# What an ending is made of, in Latin and Cyrillic. It takes in a few capitals, and is far quicker
# to match than \p{Ll}.
SMALL_LETTER = r"[a-zß-öø-\x{2AF}а-џ]"
# How a word goes on after a colon: Finnish USA:ssa, Swedish S:t, German Lehrer:innen.
AFTER_COLON = {"de": "in", "fi": SMALL_LETTER, "sv": SMALL_LETTER}

# These lose a vowel before the next word. Others, such as aujourd'hui, are one word.
ELIDED = {
    "ca": "[dlmnst]",
    "fr": "[cçdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu",
    "it": "[cdlmnstv]|gl|ch|un|(?:a|co|da|de|ne|su|que|be)ll|(?:a|da|de|ne|su)gl|quest|tutt|sant|"
    "anch|neanch|senz|com|cos|dov|quand|quant|qualch|nessun|ciascun|alcun|buon|mezz|grand|"
    "vent|trent|cent",
}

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


def titles(language: str) -> str:
    return "|".join(filter(None, [_ENGLISH_TITLES, _TITLES.get(language)]))


def shortened(language: str) -> str:
    return "|".join(filter(None, [_SHORTENED_ANYWHERE, _SHORTENED.get(language)]))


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
