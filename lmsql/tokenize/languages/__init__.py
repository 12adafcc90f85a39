"""Each language's own rules. To add a language, give it an entry here, and a stop list.

Most rules are regular expressions. Stored corpora depend on those for tokens and sentences, so a
change to one needs a new version of the tokenizer's rules.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# These hold in every language. "no." and "sat." are left out, since they more often end a sentence.
_COMMON_ABBREVIATIONS = "St|ST|Ste|Mt|Jr|Sr|Inc|Ltd|Co|Corp|Bros|etc|vs|cf|ibid|pp"
_COMMON_TITLES = (
    "Mr|Mrs|Ms|Messrs|MM|Mme|Mlle|Mgr|Dr|Prof|Rev|Hon|Capt|Col|Gen|Lt|Lieut|Sgt|Maj|Adm|Gov|Sen|"
    "Rep|Pres|MR|MRS|DR"
)
# Latin and Cyrillic. It takes in a few capitals, and is far quicker to match than \p{Ll}.
SMALL_LETTER = r"[a-zß-öø-\x{2AF}а-џ]"


@dataclass(frozen=True)
class Language:
    # Tokens. Titles and abbreviations keep their stop, and a title ends no sentence.
    titles: str = ""
    abbreviations: str = ""
    # Words that lose a vowel before the next word: l'homme, but not aujourd'hui.
    elided: str = ""
    # How a word goes on after a colon, and further marks that may stand inside one.
    after_colon: str = ""
    inside_word: str = ""
    # Whether ʼ writes a sound, even at a word's edge.
    apostrophe_is_letter: bool = False
    # Whether no space stands between words, so that a dictionary must find them.
    is_unspaced: bool = False

    # Sentences. A dotted ordinal ends none: am 3. Mai, II. Ramses.
    has_dotted_ordinals: bool = False
    # Words that have a capital only at a sentence's start, if others often follow an ordinal.
    sentence_openers: str = ""
    # Words that show a number to be an ordinal, and nouns that a cardinal follows.
    after_ordinal: str = ""
    before_ordinal: str = ""
    before_cardinal: str = ""

    # Case. With a dotless i, I is the capital of ı, and İ that of i.
    has_dotless_i: bool = False
    nouns_have_capitals: bool = False
    # What keyboards for a neighbouring language give in place of a letter.
    same_letters: Mapping[str, str] = field(default_factory=dict)

    # Lemmas. The suffix follows an apostrophe, and is dropped first.
    suffix: str = ""
    # simplemma's mistakes: participles filed under a verb with one more letter, and single words.
    obsolete_verbs: str = ""
    lemmas: Mapping[str, str] = field(default_factory=dict)

    # Names. This is one's last letter, as a group, and an ending that is no part of it.
    name_ending: str = "(.)['’][sS]$"
    # Lists of words that show a name to be a person's. A verb of saying must come before it.
    honorifics: str = ""
    name_particles: str = ""
    saying: str = ""
    replying: str = ""

    # Speech. Quotation marks of every language are known in all; see corpus/layers/speech.py.
    hyphen_opens_turn: bool = True
    # How a speech tag opens, where it stands inside the quotation.
    speech_tag: str = ""

    # Patterns and replacements. Each adds a variant of the stop words so far, so they combine.
    stop_word_variants: Sequence[tuple[str, str]] = ()

    # Its code for py3langid, simplemma, Snowball, stop_lists.toml and spaCy, if that is another.
    detected_as: str = ""
    lemmatized_as: str = ""
    stemmed_as: str = ""
    stop_list: str = ""
    tagged_as: str = ""

    @property
    def all_titles(self) -> str:
        return "|".join(filter(None, [_COMMON_TITLES, self.titles]))

    @property
    def all_abbreviations(self) -> str:
        return "|".join(filter(None, [_COMMON_ABBREVIATIONS, self.abbreviations]))


_GENERAL = Language()
_LANGUAGES = {
    # Hamza is often left off alef, Egypt leaves the dots off a final yeh, and "and" is a prefix.
    "ar": Language(stop_word_variants=[("[أإآ]", "ا"), ("ي$", "ى"), ("^(?=..)", "و")]),
    "az": Language(has_dotless_i=True),
    "ca": Language(
        titles="Sr|Sra|Srs|Dra|Mn",
        abbreviations="pàg|núm|av|aprox|ex",
        elided="[dlmnst]",
        inside_word="·",  # col·lecció
    ),
    "de": Language(
        titles="Hr|Hrn|Fr|Frl|Dipl|Ing|hl|sog|bzw|vgl|Vgl|ca|inkl|ggf|evtl",
        abbreviations="usw|Nr|Bd|Abb|Abs|Kap|Str|Jh|Mio|Mrd|Tel|geb|gest|Feb|Aug|Sept|Okt|Nov|Dez|"
        "[dsuvz]",
        after_colon="in",  # Lehrer:innen
        has_dotted_ordinals=True,
        sentence_openers="Der|Die|Das|De[mns]|Ein(?:e[mnrs]?)?|(?:Dies|Jen|Jed|All|Beid|Viel|"
        "Manch|Welch)e[mnrs]?|(?:Mein|Dein|Sein|Ihr|Unser|Kein)(?:e[mnrs]?)?|Ich|Du|Er|Sie|Es|Wir|"
        "Man|Dies|Ih[mn]|Mir|Uns|Niemand|Nichts?|Nie|Ja|Nein|Und|Oder|Aber|Doch|Denn|Als|Also|"
        "Wenn|Weil|Ob|Obwohl|Während|Bevor|Nachdem|A[bmn]|I[mn]|Ins|Um|Auf|Aus|Beim?|Bis|Durch|"
        "Für|Gegen|Hinter|Mit|Nach|Neben|Ohne|Seit|Trotz|Über|Unter|Vo[mnr]|Wegen|Zu[mr]?|"
        "Zwischen|Dort|Hier|Dann|Da|Da(?:bei|durch|für|gegen|her|mals|mit|nach|neben|ran|rauf|rin|"
        "rum|ss|von|vor|zu)|Deshalb|Heute|Gestern|Jetzt|Nun|Bald|Später|Zuvor|Zuerst|Zudem|"
        "Außerdem|Trotzdem|Dennoch|Jedoch|Allerdings|Leider|Vielleicht|Immer|Oft|Auch|Noch|Nur|"
        "Schon|So|Wer|Was|Wie|Wo|Wann|Warum|Ist|Sind|War|Hat|Bitte",
        after_ordinal="Jan(?:uar)?|Jänner|Feb(?:ruar)?|März|Apr(?:il)?|Mai|Ju[nl]i|Aug(?:ust)?|"
        "Sep(?:t|tember)?|Okt(?:ober)?|Nov(?:ember)?|Dez(?:ember)?",
        before_ordinal="(?i)d(?:er|ie|as|e[mns])|[ai]m|ans|ins|beim|vom|zu[mr]|(?:dies|"
        "jed)e[mnrs]?|(?:[dkms]?ein|ihr|unser)(?:e[mnrs]?)?",
        # Seite 12. A noun in -s is more often a genitive: Goethes 80.
        before_cardinal=r"[A-ZÄÖÜ]\w*(?:[^\Ws]|aus|eis)|Vers|Bus|Nr\.|S\.|um",
        nouns_have_capitals=True,
        honorifics="herr herrn frau fräulein",
        name_particles="von",
        saying="sagte",
        replying="fragte antwortete rief flüsterte",
    ),
    # Words in capitals have no accents.
    "el": Language(stop_word_variants=list(zip("άέήίόύώ", "αεηιουω", strict=True))),
    "en": Language(
        abbreviations="Esq|Dept|Univ|Ave|Blvd|Rd|Fig|Vol|Ch|Chap|Jan|Feb|Apr|Aug|Sep|Sept|Oct|Nov|"
        "Dec|viz|approx|vol",
        suffix=r"(?i)(?<=\w)'(?:s|d|ll|m|re|ve)?$",
        obsolete_verbs="(?:annex|assail|deposit|develop|drench|fix|grow|guard|long|mix|play|prefix|"
        "proclaim|smooth|spring|swear|swing|thank|think|unfold|wing)e|"
        "(?:cancel|dispel|extol|label|model|signal|travel)l|mimick|preferr",
        lemmas={"gone": "go", "singing": "sing"},
        hyphen_opens_turn=False,  # It marks an item of a list.
        honorifics="mr mr. mrs mrs. ms ms. miss dr dr. sir aunt uncle count countess baron "
        "baroness",
        saying="said says",
        replying="replied answered asked cried exclaimed whispered murmured muttered shouted "
        "smiled laughed nodded sighed",
    ),
    "es": Language(
        titles="Sr|Sra|Srta|Sres|Dra|Dña|Lic|Ing|Sto|Sta",
        abbreviations="Ud|Uds|Vd|Vds|pág|págs|núm|Avda|aprox|ej|EE|UU",
        honorifics="señor señora doña",
        saying="dijo",
        replying="preguntó respondió exclamó",
    ),
    # Arabic keyboards have another yeh and kaf, and the non-joiner is often left out.
    "fa": Language(
        same_letters={"\u064a": "\u06cc", "\u0649": "\u06cc", "\u0643": "\u06a9"},
        stop_word_variants=[("\u06cc", "\u064a"), ("\u06a9", "\u0643"), ("\u200c", "")],
    ),
    "fi": Language(after_colon=SMALL_LETTER, has_dotted_ordinals=True),  # USA:ssa
    "fr": Language(
        titles="Mmes|Mlles|Pr",
        abbreviations="av|apr|bd|chap|éd|env|ex|fig|janv|févr|avr|juil|oct|nov|déc|p",
        elided="[cçdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu",
        # "Dit-on" and "fit que" are the speaker's own words.
        speech_tag="^(?:(?:lui|leur|me|se|s['’]) ?)?(?:"
        "(?:dit|fit|répondit|reprit|repartit|poursuivit|interrompit)(?:$| - (?:il|elle)| [^-q])|"
        "(?:dis|fis|répondis|repris) - je|(?:demand|écri|cri|murmur|ajout|continu|répliqu|répét|"
        "balbuti|soupir|pens|observ)(?:a|ai|èrent)(?:$| ))",
        honorifics="m. mme mme. mlle mlle. monsieur madame mademoiselle abbé marquis comte "
        "comtesse",
        name_particles="de du d'",
        saying="dit",
        replying="répondit demanda murmura",
    ),
    "gu": Language(stop_word_variants=[("ઈ", "ઇ")]),  # The long and the short i sound alike.
    "hr": Language(has_dotted_ordinals=True, lemmatized_as="hbs", stemmed_as="sr"),
    # Latin-1 lacks the double acute.
    "hu": Language(
        has_dotted_ordinals=True, stop_word_variants=[("ő", "õ"), ("ő", "ô"), ("ű", "û")]
    ),
    "it": Language(
        titles="Sig|sig|Sigg|Dott|dott|prof|Avv|avv|Ing|ing|On|Mons",
        abbreviations="ecc|pag|pagg|cap|fig|vol|cfr|sec",
        elided="[cdlmnstv]|gl|ch|un|(?:a|co|da|de|ne|su|que|be)ll|(?:a|da|de|ne|su)gl|quest|tutt|"
        "sant|anch|neanch|senz|com|cos|dov|quand|quant|qualch|nessun|ciascun|alcun|buon|mezz|"
        "grand|vent|trent|cent",
        honorifics="signor signora",
        name_particles="di",
        saying="disse",
        replying="chiese rispose",
    ),
    "kik": Language(detected_as="ki"),
    "nb": Language(has_dotted_ordinals=True, detected_as="no", stemmed_as="no", stop_list="no"),
    "nl": Language(
        titles="dhr|Dhr|mevr|Mevr|mr|dr|drs|ir|prof|bijv",
        abbreviations="enz|blz|nr|ca|resp|evt",
        name_particles="van",
    ),
    "nn": Language(has_dotted_ordinals=True, stemmed_as="no", stop_list="no"),
    "no": Language(has_dotted_ordinals=True, lemmatized_as="nb", tagged_as="nb"),
    "pcm": Language(detected_as="en"),
    "pl": Language(titles="prof|inż|św|np|tzw|tzn|ul", abbreviations="itd|itp|godz|tys|str|r"),
    "pt": Language(
        titles="Sr|Sra|Srta|Dra|Profa|Eng|Exmo|Exma|Sto|Sta",
        abbreviations="pág|págs|núm|Av|Ltda|aprox|séc",
    ),
    # Older fonts have a cedilla for the comma below, and î stood for â until 1993.
    "ro": Language(
        same_letters={"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
        stop_word_variants=[("ș", "ş"), ("ț", "ţ"), ("â", "î")],
    ),
    "ru": Language(
        titles="проф|акад|тов|св|ул|напр",
        abbreviations="гг|др|пр|руб|коп|стр|тыс|млн|млрд|см|[гдепт]",
        stop_word_variants=[("ё", "е")],
    ),
    "sv": Language(after_colon=SMALL_LETTER),  # S:t
    "tr": Language(
        titles="Doç|Yrd|Av|Sn|Op|Uzm|Öğr|Org|Alb|Hz|bkz|Bkz|M[.][ÖS]",
        abbreviations="vb|vd|yy|Cad|Sok|Mah|Apt|Şti|örn",
        has_dotted_ordinals=True,
        sentence_openers="B[ue]n?|Şu|O|Sen|Biz|Siz|Onlar|Onu|Onun|Bun(?:u|un|a|lar)|(?:Bu|O|"
        "Şu)ra(?:da|sı|ya|dan)|Bir|Ama|Ancak|Fakat|Ve|Çünkü|Sonra|Şimdi|Ayrıca|Daha|Her|Hiç|Ne|"
        "Neden|Nasıl|Kim|Eğer|Yani|Bugün|Dün|Yarın|Evet|Hayır",
        has_dotless_i=True,
        suffix=r"(?<=\w)'.*",
        name_ending="(.)['’].*$",
    ),
    "wuu": Language(detected_as="zh"),
    **dict.fromkeys(["ary", "arz"], Language(detected_as="ar")),
    **dict.fromkeys(["bs", "sh", "sr"], Language(lemmatized_as="hbs", stemmed_as="sr")),
    **dict.fromkeys(["cs", "da", "et", "sk", "sl"], Language(has_dotted_ordinals=True)),
    **dict.fromkeys(["ja", "km", "lo", "my", "th", "zh"], Language(is_unspaced=True)),
    **dict.fromkeys(["lzh", "yue"], Language(is_unspaced=True, detected_as="zh")),
    **dict.fromkeys(
        ["ay", "ff", "gn", "gug", "ha", "haw", "nv", "qu", "sm", "to", "ty"],
        Language(apostrophe_is_letter=True),
    ),
}


def language_rules(code: str) -> Language:
    """A language without an entry has the general rules, as has one stored as `zh-x-uncut`."""
    return _LANGUAGES.get(code, _GENERAL)


def in_any_language(listed: str) -> list[str]:
    """The words of one of the lists, in all languages: a novel's people come from anywhere."""
    return [word for each in _LANGUAGES.values() for word in getattr(each, listed).split()]
