"""The query language."""

import random

import polars as pl
import pytest

from lmsql.core.errors import LmsqlError, UsageError


def found(db, pattern, text="c", **options):
    return db.concordance(text, pattern, cql=True, top=0, **options)["match"].to_list()


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ('[dep="aux:pass"]', 274),
        ('[pos="ADJ"] "of" [pos="NOUN"]', 4),
        ('[pos="ADJ"] [pos="ADJ"]', 92),
        ('[pos="ADJ"]+ [pos="NOUN"]', 980),
        ('[lemma="be"] [pos="ADV"]{0,2} [tag="VBN"] "by"', 30),
        ('[lemma="take|make"] []{0,3} [pos="NOUN"]', 60),
        ('[dep="obj" & head_lemma="take" & lemma="place"]', 5),
    ],
)
def test_the_counts_in_the_treebank(pud, pattern, count):
    assert pud.sql("select count(*) from matches('pud', $p)", {"p": pattern}).item() == count


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ('"café"', ["Café", "café"]),
        ('"Café"', ["Café"]),
        ('"CAFÉ"%c', ["Café", "café"]),
        ('[lc="CAFÉ"]', ["Café", "café"]),
        ('"[A-Z].*"', ["Café", "It's", "A"]),
        ('"It’s"', ["It's"]),
        ('"[a-z].*"', ["open", "café"]),
        ('"\\p{Lu}|[[:lower:]]+"', ["open", "A", "café"]),
        ('"[ck]\\S\\D\\pL"', ["Café", "café"]),
        ('[form="c\\w+"]', ["café"]),
        ('"[[:alpha:]]{4}"', ["Café", "open", "café"]),
        ('"...[^\\W\\d]"', ["Café", "It's", "open", "café"]),
        ('[lemma="[A-Z]af."]', ["Café"]),
        ('[form="café"]', ["café"]),
        ('[form="cafe"%cd]', ["Café", "café"]),
        ('"it’s" []', ["It's open"]),
        ("'\\?' within s;", ["?"]),
        ('[word=="."]', [".", "."]),
        ('<s> [] | [] "[.]" </s>', ["Café", "It's", "open.", "A", "café."]),
        ('[!(word="a" | word=".*é") & word!="\\W"]{2}', ["It's open"]),
        ('("a" | "a" "café")', ["A café"]),
    ],
)
def test_each_part_of_the_language(db, file, pattern, expected):
    db.add("c", file("Café? It's open. A café."), encoding="utf-8")
    assert found(db, pattern) == expected


def random_pattern(rng, depth=0):
    """Its text, and a function from a sentence and a start to the ends of its matches."""
    kind = rng.choice("ttttte" if depth > 2 else "tsscrr" if depth else "sscr")
    if kind == "t":
        text, test = rng.choice(
            [
                ('"a"', lambda word, pos: word == "a"),
                ('"a|b"', lambda word, pos: word in "ab"),
                ("[]", lambda word, pos: True),
                ('[word!="b"]', lambda word, pos: word != "b"),
                ('[pos="X"]', lambda word, pos: pos == "X"),
                (
                    '[pos="X" & !word="c" | word=","]',
                    lambda w, p: (p == "X" and w != "c") or w == ",",
                ),
            ]
        )
        return text, lambda s, at: {at + 1} if at < len(s) and test(*s[at]) else set()
    if kind == "e":
        is_start = rng.random() < 0.5
        # An edge is passed once, so it stands beside a token.
        return (
            ("(<s> [])", lambda s, at: {1} if at == 0 and s else set())
            if is_start
            else ("([] </s>)", lambda s, at: {at + 1} if at == len(s) - 1 else set())
        )
    text, first = random_pattern(rng, depth + 1)
    if kind == "r":
        least, most = rng.choice([(0, 1), (0, None), (1, None), (2, 2), (0, 2), (1, 3)])

        def repeated(s, at):
            reached, ends = {at}, set() if least else {at}
            for times in range(1, (most or len(s) + 1) + 1):
                reached = {end for each in reached for end in first(s, each)}
                ends |= reached if times >= least else set()
            return ends

        return f"({text}){{{least},{most or ''}}}", repeated
    other, second = random_pattern(rng, depth + 1)
    if kind == "c":
        return f"({text} | {other})", lambda s, at: first(s, at) | second(s, at)
    return f"{text} {other}", lambda s, at: {e for m in first(s, at) for e in second(s, m)}


def brute_force(sentence, ends, skips_marks):
    places = [k for k, (word, _) in enumerate(sentence, 1) if not (skips_marks and word == ",")]
    tokens, reached = [sentence[k - 1] for k in places], 0
    for start in range(len(tokens)):
        if (end := max(ends(tokens, start), default=0)) > max(start, reached):
            yield " ".join(word for word, _ in sentence[places[start] - 1 : places[end - 1]])
            reached = end


@pytest.mark.parametrize("seed", [0, *(pytest.param(k, marks=pytest.mark.slow) for k in (1, 2, 3))])
def test_random_patterns_agree_with_a_brute_force_matcher(db, tagged, seed):
    rng = random.Random(seed)
    sentences = [
        [(rng.choice("aabc,"), rng.choice(["X", "NOUN"])) for _ in range(rng.randint(1, 12))]
        for _ in range(30)
    ]
    tagged("c", "\n".join(" ".join(map("/".join, sentence)) for sentence in sentences))
    for number in range(60 if seed else 12):
        (pattern, ends), skips = random_pattern(rng), number % 3 == 2
        expected = [match for each in sentences for match in brute_force(each, ends, skips)]
        assert found(db, pattern, punctuation="drop" if skips else "keep") == expected, pattern


@pytest.mark.parametrize(
    "pattern",
    [
        *('"a" [] "b"', "[]{2}", "[] </s>", '<s> "a"?', '[word!="a"]{1,3}'),
        *('"a" []{0,9}? "b"', '[]{1,3}? "c"', '<s> []+? "c"'),
    ],
)
def test_a_long_sentence_gives_the_same_matches_in_stretches(db, lines, monkeypatch, pattern):
    lines("c", " ".join(random.Random(0).choices("abc", k=63)) + "\na b")
    query = f"from matches('c', '{pattern}') order by all"
    whole = db.sql(query)
    monkeypatch.setattr("lmsql.analysis.search.matches.STRETCH", 4)
    assert whole.height
    assert db.sql(query).equals(whole)


def test_the_macro_quotes_the_text(db, file):
    db.add("c", file("Hello. The old\nman, he said."))
    rows = db.sql("""from matches('c', '"old" []{2}')""").rows()
    assert rows == [(1, 2, 2, 3, "old man,", "c")]


def test_count_gives_the_matches_or_what_fills_a_label(db, tagged, caplog):
    tagged(
        "c", "The/DET big/ADJ red/ADJ cats=cat/NOUN\nthe/DET cat/NOUN\n# newdoc\nthe/DET cat/NOUN"
    )
    whole = db.count("c", '"the" [pos="ADJ"]* [pos="NOUN"]', cql=True)
    assert whole.rows() == [("the cat", 2, 250_000, 2), ("the big red cats", 1, 125_000, 1)]

    def values(pattern, **options):
        return db.count("c", pattern, cql=True, **options).select("value", "count").rows()

    assert values('"the" []* x:[pos="NOUN"]', unit="lemma") == [("cat", 3)]
    assert values('a:"the" ([] b:[] | "cat") [pos="NOUN"]?', unit="pos") == [
        ("DET", 2),
        ("DET ADJ", 1),
    ]
    assert values('"the" x:[pos="ADJ"]* [pos="NOUN"]') == [(None, 2), ("big red", 1)]
    assert "no token fills the label" in caplog.text
    assert db.count("c", "the *").select("value", "count").row(0) == ("the cat", 2)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ('[pos="ADJ"] [pos=NOUN]', r"at character 18: .*\[pos=▶NOUN\]\nAn example"),
        ('[pos="ADJ"', "ends too soon"),
        ("[pos=“ADJ”]", "straight quotes"),
        ('[lema="be"]', "Did you mean 'lemma'"),
        ('[upos="X"]', "Did you mean 'pos'"),
        ('[pos="ADJECTIVE"]', "Did you mean 'ADJ'"),
        ('"*ed"', "no regular expression"),
        ('"a"{3,1}', "counts down"),
        ("([]{20}){20}", "over 200 tokens"),
        ("(" * 400 + "[]" + ")" * 400, "nests more than"),
        (" ".join(f'"w{k}"' for k in range(60)), "over 50 different"),
        ("(x:[] [])+", "several places"),
        ("<s>", "no token"),
    ],
)
def test_a_bad_pattern_is_explained(db, tagged, pattern, message):
    tagged("c", "a/DET cat/NOUN")
    with pytest.raises(UsageError, match=message):
        found(db, pattern)


def test_what_is_missing_is_named(tea, tagged, caplog):
    with pytest.raises(LmsqlError, match=r"no parts of speech\. `db.annotate"):
        found(tea, '[pos="ADJ"]', "tea")
    tagged("c", "a/DET/2/det cat/NOUN/0/root")
    assert found(tea, '[dep="dett"]') == []
    assert "Did you mean 'det'?" in caplog.text
    assert found(tea, '"a cat"') == []
    assert 'Write "a" "cat".' in caplog.text
    tea.concordance("tea", '[word="tea"]')
    assert "add cql=True" in caplog.text


def test_a_value_stays_a_value(db, lines):
    lines("c", "a '); drop {{x}} b")
    assert found(db, r""" "'\);" "drop" "\{\{x\}\}" """) == ["'); drop {{x}}"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ('"a" []* "b"', ["a c b a b b"]),
        ('"a" []*? "b"', ["a c b", "a b"]),
        ('"a" []+? "b"', ["a c b", "a b b"]),
        ('"a" []*? "b"+', ["a c b", "a b b"]),
        ('"a" []*? ("b" | "b" "b")', ["a c b", "a b b"]),
        ('"b"+?', ["b", "b", "b"]),
        ('<s> []*? "b" | "c" []*? </s>', ["a c b", "c b a b b c"]),
    ],
)
def test_a_lazy_repetition_stops_at_the_first_fit(db, lines, pattern, expected):
    lines("c", "a c b a b b c")
    assert found(db, pattern) == expected


def test_a_label_follows_a_lazy_repetition(db, lines):
    lines("c", "a c d b e b")
    assert db.count("c", '"a" x:[]*? "b"', cql=True)["value"].to_list() == ["c d"]


def test_a_lemma_with_a_capital_is_the_one_that_was_given(db, tagged):
    tagged("c", "May=may/AUX/0/root we/PRON/1/x in/ADP/4/case May=May/PROPN/1/obl")
    assert found(db, '[lemma="may"] []?') == ["May we", "May"]
    assert found(db, '[]? [lemma="May"]') == ["in May"]
    assert found(db, '[head_lemma="May"]') == ["in"]


def test_a_long_match_is_found_whole(db, lines):
    lines("c", "z " * 1500 + "b " + "a " * 1200 + "c " + "z " * 1500)
    for pattern in ('"b" []* "c"', '"b" "a"+ "c"', '"b" []*? "c"', '[word!="z"]+'):
        query = f"select position, length from matches('c', '{pattern}')"
        assert db.sql(query).rows() == [(1501, 1202)], pattern


def test_a_match_that_may_pass_the_limit_is_refused(db, lines):
    lines("c", "a\nb " + "a " * 2100 + "c")
    for pattern in ("[]+", '"b" []* "c"'):
        with pytest.raises(LmsqlError, match=r"Sentence 2 .* 2,102 tokens.*Bound the repetition"):
            db.sql(f"from matches('c', '{pattern}')")
    assert found(db, '"d" []* "c"') == []


def test_matches_that_overlap_too_much_are_not_listed(db, lines, monkeypatch):
    monkeypatch.setattr("lmsql.commands.search._MOST_TOKENS", 0)
    lines("c", "a " * 100)
    with pytest.raises(LmsqlError, match="2,550 tokens in all"):
        db.count("c", "[]{50}", cql=True)
    assert db.count("c", "x:[] []{49}", cql=True)["count"].item() == 51


@pytest.mark.parametrize(
    ("pattern", "warning"),
    [
        ('"fox|red-tailed"', 'Write "red" "-" "tailed".'),
        ('".*-tailed"', 'as in "x" "-" "tailed".'),
        ('[lemma="not"]', """"not" is not found in 'isn't'"""),
        ('"n’t"', "is not found in 'isn't'"),
        ("\"fox|isn't|4\\.5|not|f.*x|\\w+'t\"", None),
    ],
)
def test_a_value_that_is_not_a_token_gets_a_warning(db, caplog, pattern, warning):
    found(db, pattern, pl.DataFrame({"text": ["The red-tailed fox isn't 4.5 feet long."]}))
    assert warning in caplog.text if warning else "one token" not in caplog.text


def test_a_word_that_a_treebank_splits_gets_a_warning(db, tagged, caplog):
    tagged("c", "# text = au port\nà/ADP le/DET port/NOUN")
    assert found(db, '"au|port|por"') == ["port"]
    assert "has 'au' in its text" in caplog.text


@pytest.mark.parametrize(
    ("pattern", "warning"),
    [
        ('[pos="JJ.*"]', "matches none. Penn's tags, or a tagger's own, are in `tag`"),
        ('[pos="N.*"]', "matches NOUN, NUM. Penn"),
        ('[tag="VB.*"]', "No tag of 'c' matches"),
        ('[pos="PRO.*" | pos=".*"]', None),
    ],
)
def test_penn_tags_are_pointed_to_their_attribute(db, tagged, caplog, pattern, warning):
    tagged("c", "a/DET cat/NOUN")
    found(db, pattern)
    assert warning in caplog.text if warning else "tag" not in caplog.text
