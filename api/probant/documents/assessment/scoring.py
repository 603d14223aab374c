"""From evidence to verdicts, and from verdicts to a score. No model has a say here."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from probant.documents.assessment.model import CREDIT, Evidence, Finding, Review, Verdict
from probant.documents.assessment.profile import Criterion, Profile
from probant.model.plan import Language

_MOST_QUOTES = 3  # Of each stance.


def finding_of(profile: Profile, criterion: Criterion, evidence: Sequence[Evidence], language: Language) -> Finding:
    by_stance = ([one for one in evidence if one.stance == stance] for stance in ("against", "for", "weak", "mention"))
    return Finding(
        criterion=criterion.id,
        title=criterion.title[language],
        weight=criterion.weight,
        essential=criterion.essential,
        verdict=_verdict(criterion, evidence, bool(profile.binds_of(criterion))),
        profile_quote=criterion.text[language],
        evidence=[one for some in by_stance for one in some[:_MOST_QUOTES]],
    )


def standing_of(profile: Profile, findings: Sequence[Finding]) -> dict[str, Any]:
    """The fields of an outcome that follow from its findings."""
    low, high = (_score(findings, CREDIT | {"to_review": credit}) for credit in (0, 1))
    essentials = {one.criterion: one.verdict for one in findings if one.essential}
    capped_by = [name for name, verdict in essentials.items() if verdict == "contradicted"]
    lacks = [name for name, verdict in essentials.items() if verdict in ("missing", "contradicted")]
    if capped_by:
        low, high = min(low, profile.cap), min(high, profile.cap)
    return {
        "score": low,
        "score_high": high,
        "threshold": profile.threshold,
        "passes": low >= profile.threshold and not lacks and essentials.keys().isdisjoint(to_review(profile, findings)),
        "may_pass": high >= profile.threshold and not lacks,
        "capped_by": capped_by,
        "lacks": lacks,
    }


def to_review(profile: Profile, findings: Sequence[Finding]) -> list[str]:
    """The criteria that wait for a person. Reservations may empty an essential right, and no rule can tell when."""
    strict = {one.id for one in profile.criteria if one.essential and profile.binds_of(one)}
    return [
        one.criterion
        for one in findings
        if one.verdict == "to_review" or (one.verdict == "partial" and one.criterion in strict)
    ]


def reviewed(finding: Finding, reviews: Sequence[Review]) -> Finding:
    own = [one for one in reviews if one.criterion == finding.criterion]
    if not own:
        return finding
    denied = "contradicted" if any(one.stance == "against" for one in finding.evidence) else "missing"
    return finding.model_copy(update={"reviews": own, "verdict": "met" if own[-1].decision == "confirm" else denied})


def _score(findings: Sequence[Finding], credit: Mapping[Any, float]) -> int:
    """Rounded down, so that rounding never passes a document."""
    weights = [Fraction(str(one.weight)) for one in findings]
    earned = sum(weight * Fraction(credit[one.verdict]) for weight, one in zip(weights, findings, strict=True))
    return int(100 * earned / sum(weights))


def _verdict(criterion: Criterion, evidence: Sequence[Evidence], is_bound: bool) -> Verdict:
    if any(one.unread for one in evidence):
        return "to_review"
    stances = {one.stance for one in evidence}
    if "against" in stances and not (criterion.any_is_enough and "for" in stances):
        if is_bound and stances & {"for", "weak"}:  # One clause grants it and another narrows or undoes it.
            return "to_review" if criterion.essential else "partial"
        return "contradicted" if criterion.essential or "for" not in stances else "partial"
    if is_bound and criterion.essential and {"for", "weak"} <= stances:
        return "to_review"
    return "met" if "for" in stances else "partial" if "weak" in stances else "to_review" if stances else "missing"
