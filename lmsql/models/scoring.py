"""Scoring a text: tokenizing it as the model does, totalling, and warning of misleading scores."""

from collections.abc import Sequence

from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.load.retokenizing import retokenized, sentences_differ, under_rules
from lmsql.corpus.opening import open_text
from lmsql.corpus.parts import Role
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.training_texts import sentences_seen
from lmsql.storage.entries import Model
from lmsql.tokenize.languages.codes import warn_if_languages_differ
from lmsql.tokenize.tokenizer import Subwords, Tokenizer

# The name of a model that is only tried, and never stored.
UNNAMED = ""
_LEARNS_UNK = {"min_word_count", "vocabulary_size", "unknown_token"}


def scorable(model: LanguageModel, text: Text) -> Text:
    """The text as the model reads it, with a warning if its score will mislead."""
    text = tokenized_alike(model.entry, text)
    if seen := sentences_seen(model.entry, text):
        share = "all" if seen == text.sizes.sentences else f"{seen:,} of the"
        warn(
            f"{_called(model.name)} was trained on {share} "
            f"{counted(text.sizes.sentences, 'sentence')} of {text.label}, so it looks better "
            f"than it is. Hold text out with {invocation('split')}."
        )
    for network in model.networks:
        warn(
            f"If {text.label} is a famous book, it may be in the training data of '{network}', "
            "which then looks better than it is."
        )
    return text


def tokenized_alike(model: Model, text: Text) -> Text:
    """A model's subwords, language, phrases and rules apply to anything. Else a stored text keeps
    its own kind of tokenizer, so that an imported model can score it.
    """
    if model.selection.unit.is_tag:
        return text
    ours, theirs = model.tokenizer, text.tokenizer
    _warn_of_language(model.name, ours, text)
    if text.is_stored and ours.name != theirs.name and not isinstance(ours, Subwords):
        return _with_own_tokens(model.name, ours, text)
    if ours.segment != theirs.segment:
        warn(
            f"'{text.label}' is segmented by {theirs.segment}, and the text of "
            f"{_called(model.name, 'the model')} by {ours.segment}, so <EOS> falls in "
            "other places than the model expects."
        )
    elif sentences_differ(text, ours.rules):
        warn(
            f"'{text.label}' has version {theirs.rules} of the tokenizer's rules, and "
            f"{_called(model.name, 'the model')} version {ours.rules}, which would end a few of "
            "its sentences elsewhere. To divide them as the model does, score its files."
        )
    return as_read_by(ours, text)


def dev_text(session: Session, location: Input, options: LoadOptions, tokenizer: Tokenizer) -> Text:
    """A text to fit or tune on."""
    text = open_text(session, location, options, tokenizer)
    refuse_test_part(text)
    _warn_of_language(UNNAMED, tokenizer, text)
    if isinstance(tokenizer, Subwords) or tokenizer.identity == text.tokenizer.identity:
        return as_read_by(tokenizer, text)
    return _with_own_tokens(UNNAMED, tokenizer, text) if text.is_stored else text


def as_read_by(tokenizer: Tokenizer, text: Text) -> Text:
    if needs_retokenizing(tokenizer, text.tokenizer):
        return retokenized(text, tokenizer)
    return under_rules(text, tokenizer.rules)


def needs_retokenizing(ours: Tokenizer, theirs: Tokenizer) -> bool:
    """Whether a model's options give other tokens in a stored text's sentences."""
    if isinstance(ours, Subwords):
        return ours.identity != theirs.identity
    return ours.name == theirs.name and bool(set(ours.differences(theirs)) - {"segment"})


def _with_own_tokens(model: str, ours: Tokenizer, text: Text) -> Text:
    """A stored text under another tokenizer than the model's."""
    both = (
        f"{_called(model)} uses the {ours.name} tokenizer, and '{text.label}' the "
        f"{text.tokenizer.name} tokenizer."
    )
    if not ours.can_match(text.tokenizer):
        raise LmsqlError(
            f"{both} Score its file, or add it with {option('tokenizer', ours.name)}. With "
            f"{invocation('perplexity', bits_per_byte=True)}, each model retokenizes it."
        )
    warn(f"{both} Its stored tokens are scored as they are, and may differ from the model's.")
    return text


def _warn_of_language(model: str, tokenizer: Tokenizer, text: Text) -> None:
    ours, theirs = tokenizer.language, text.tokenizer.language
    warn_if_languages_differ([(model or "the model", ours), (text.label, theirs)])


def _called(model: str, unnamed: str = "The model") -> str:
    return unnamed if model == UNNAMED else f"'{model}'"


def refuse_test_part(text: Text) -> None:
    origin = text.export.origin if text.export else {}
    if Role.TEST in (text.part and text.part.role, origin.get("role")):
        corpus = origin["text"].partition(":")[0] if origin else text.corpus.name
        raise LmsqlError(
            f"'{text.label}' is a test part, and whatever is fitted on it scores too well there. "
            f"Use a dev part, which {invocation('split', corpus)} makes."
        )


def require_probabilities(model: LanguageModel) -> None:
    if not model.is_probability:
        raise no_perplexity(model.name)


def no_perplexity(name: str) -> LmsqlError:
    return LmsqlError(
        f"'{name}' has no perplexity: its scores do not sum to 1, since it uses stupid-backoff. "
        f"Rank sentences with {invocation('score')}, or train with katz."
    )


def require_engine_for(model: LanguageModel) -> None:
    for cache in model.caches:
        model.session.require_row_order(f"'{model.name}' mixes in {cache}", "a cache")
    for network in model.networks:
        model.session.require_row_order(f"'{network}' is a neural model", "one")


def totals(scores: Source, *keys: str) -> Relation:
    return relation("models/scoring/totals", scored=scores, keys=keys)


def with_tokens(scores: Source, model: LanguageModel, text: Text) -> dict[str, Source]:
    """The arguments of a query that shows predictions as the text has them."""
    tokens = text.tokens(model.entry.selection.unit)
    return {"scored": scores, "tokens": tokens.stream, "spellings": tokens.spellings}


def in_words(scores: Source, model: LanguageModel, text: Text) -> Relation:
    sources = with_tokens(scores, model, text)
    return relation("models/scoring/scored_words", sentences=text.sentences, **sources)


def explain_zeros(scores: Source, model: LanguageModel, text: Text, zeros: int) -> None:
    impossible = relation(
        "models/scoring/impossible",
        boundaries=model.entry.boundaries,
        n=max(model.entry.order, 1),
        top=3,
        **with_tokens(scores, model, text),
    )
    first = ", ".join(f'"{row["ngram"]}"' for row in text.session.engine.rows(impossible))
    warn(
        f"'{model.name}' gives probability 0 to {zeros:,} of the predictions in {text.label}, "
        f"so the perplexity is infinite. First: {first}. {model.remedy_for_zeros}"
    )


def warn_if_junk_is_cheap(model: LanguageModel) -> None:
    if _LEARNS_UNK & {*model.entry.options}:
        warn(
            f"'{model.name}' counted its rare words as <UNK>, so unknown words are cheap and junk "
            "can score best. To filter documents, train with the whole vocabulary."
        )


def warn_if_incomparable(
    session: Session, models: Sequence[LanguageModel], *, by_the_byte: bool = False
) -> None:
    """`by_the_byte` says that the result has the column by which they can be compared."""
    if len(models) == 1 or not _predict_alike(models, by_the_byte):
        return
    vocabularies = stacked("vocabularies", [each.vocabulary for each in models])
    check = relation(
        "models/scoring/vocabularies_differ", vocabularies=vocabularies, models=len(models)
    )
    if session.engine.row(check)["differ"]:
        warn(
            "These models have different vocabularies, so their perplexities are not "
            "comparable: unknown words tend to cost less under the smaller one, so junk favours "
            f"it. Train them with the same {option('vocabulary', 'FILE')}, which lists the words "
            f"of '{models[0].name}'."
        )


def unknown_word_bits(model: LanguageModel, against: LanguageModel) -> float:
    """What each word that the model lacks adds to its difference from the other.

    The smaller a vocabulary, the more it gives <UNK>, and text of unknown words would rank best.
    """
    if not _predict_alike([model, against], by_the_byte=False):
        return 0.0
    shared = {"own": model.vocabulary, "other": against.vocabulary}
    found = model.session.engine.row(relation("models/scoring/unknown_word_bits", **shared))
    if found["words"]:
        notice(
            f"'{model.name}' lacks {counted(found['words'], 'word')} of '{against.name}', so each "
            f"word that it does not know adds {found['bits']:.1f} bits to the difference."
        )
    return float(found["bits"])


def _predict_alike(models: Sequence[LanguageModel], by_the_byte: bool) -> bool:
    """Whether they predict the same tokens. If not, it warns."""
    first = models[0]
    remedy = (
        "Compare bits_per_byte"
        if by_the_byte
        else f"Use {invocation('perplexity', bits_per_byte=True)}"
    )
    remedy += ", which models of characters and subwords have."
    for other in models[1:]:
        ours, theirs = first.entry.tokenizer, other.entry.tokenizer
        if not ours.can_match(theirs):
            warn(
                f"'{first.name}' uses the {ours.label} tokenizer and '{other.name}' the "
                f"{theirs.label} tokenizer. They predict different tokens, so their perplexities "
                f"are not comparable. {remedy}"
            )
            return False
    if len({(model.entry.selection, model.entry.boundaries) for model in models}) > 1:
        warn(
            "These models predict different tokens, so their perplexities are not comparable. "
            f"Train them with the same {option('unit')}, {option('punctuation')} and boundaries."
        )
        return False
    return True
