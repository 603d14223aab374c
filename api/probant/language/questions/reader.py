"""Reading a question: one plan, up to three to choose from, or a refusal that quotes what could not be honoured."""

from dataclasses import dataclass, field

from probant.book.release.contents import Contents
from probant.language.questions.expectation import is_unexpected
from probant.language.questions.lexer import Scan, scan_question
from probant.language.questions.lexicon import LANGUAGES
from probant.language.questions.outcome import Outcome, outcome_of, recut
from probant.language.rendering import reading_of
from probant.model.answer import Refusal
from probant.model.plan import Language, Plan


@dataclass(frozen=True)
class Reading:
    """Either a plan or a refusal."""

    language: Language
    plan: Plan | None = None
    refusal: Refusal | None = None
    scan: Scan | None = field(default=None, compare=False, repr=False)


def read_question(
    question: str,
    contents: Contents,
    *,
    language: Language | None = None,
    follows: Plan | None = None,
    spoken: Language = "en",
) -> Reading:
    """`follows` is the last answered plan, and `spoken` the conversation's language, which a fragment keeps."""
    scan = scan_question(question, contents, otherwise=language or spoken)
    outcome = parsed(scan, contents, follows)
    if outcome.is_certain and outcome.said and is_unexpected(outcome.said):
        outcome.unsure = outcome.said.spans
    language = language or outcome.scan.language
    if outcome.is_certain:
        return Reading(language, plan=outcome.plans[0], scan=scan)
    said = question.strip(" .?\n")
    spelled = [one for one in outcome.plans if reading_of(one, contents, outcome.scan.language) == said]
    if len(spelled) == 1 and not follows:  # An answer's reading, asked back, means that answer's plan.
        return Reading(language, plan=spelled[0], scan=scan)
    from probant.language.questions.refusals import refusal_for  # Most questions start sooner without it.

    return Reading(language, refusal=refusal_for(outcome, contents, follows, language), scan=scan)


def parsed(scan: Scan, contents: Contents, follows: Plan | None) -> Outcome:
    """What the grammar makes of it, in the other language if it has no unknown word there."""
    outcome = outcome_of(scan, contents, follows)
    if not outcome.plans and scan.unknown:
        language = next(one for one in LANGUAGES if one != scan.language)
        other = scan_question(scan.text, contents, language=language, typos=False)
        outcome = outcome if other.unknown else outcome_of(other, contents, follows)
    return recut(outcome, contents, follows)
