"""Each language's words that keep a stop, a colon or an apostrophe, as patterns."""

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


def titles(language: str) -> str:
    return "|".join(filter(None, [_ENGLISH_TITLES, _TITLES.get(language)]))


def shortened(language: str) -> str:
    return "|".join(filter(None, [_SHORTENED_ANYWHERE, _SHORTENED.get(language)]))
