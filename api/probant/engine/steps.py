"""Retrieve, crosscheck and verify: from a plan to checked facts."""

from collections import defaultdict
from collections.abc import Iterable

from probant.engine import checks
from probant.engine.breaks import break_notices
from probant.engine.delivery_notices import delivery_notices
from probant.engine.draft import Draft
from probant.engine.evidence import evidence_of
from probant.engine.intent import Findings, Intent, subject_of
from probant.engine.intents import intent_named
from probant.engine.limits import other_breaches
from probant.engine.notices import NAMED_AT_MOST, doubts, notice, places, verdict_doubts
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.engine.verdicts import unstated_notices
from probant.language.words import words_in
from probant.model.answer import Notice, Refusal
from probant.model.plan import OF_ANY_ROWS
from probant.model.policy.limit_rules import BUILT_IN_RULES

_LINES_LOOKED_INTO = 3


def work_out(draft: Draft) -> Draft:
    """Leave the draft with checked findings, or with a refusal."""
    plan, words, clearance = draft.plan, words_in(draft.language), draft.release.clearance
    if plan is None:
        return draft
    try:
        if clearance.is_limited and plan.intent not in OF_ANY_ROWS:
            raise Refused("forbidden", words.say("refusal.forbidden", rows=str(clearance)))
        if plan.intent == "rule":  # Only `probant.documents.quoting` may answer from documents.
            raise Refused("out_of_scope", words.say("reading.none"))
        intent = intent_named(plan.intent)
        request = draft.request = Request(plan, draft.release, words, draft.today, draft.oversight, draft.vets_verdicts)
        with draft.step("retrieve"):
            findings = intent.retrieve(request)
            if not clearance.is_limited:
                other_breaches.mark_excesses(request, findings)
                findings.others = other_breaches.find(request, findings)
        with draft.step("crosscheck"):
            checks.check_agreement(request, intent.crosscheck(request, findings))
        with draft.step("verify"):
            draft.quality = checks.quality_of(request, findings)
            draft.sentences, draft.findings = _verify(request, intent, findings), findings
    except Refused as refused:
        draft.plan = plan if draft.request else None  # One that was never taken up is not on the record.
        draft.refusal = Refusal(code=refused.code, reason=refused.reason, suggestions=[])
    return draft


def _verify(request: Request, intent: Intent, findings: Findings) -> list[str]:
    """The sentences. The findings gain their warnings."""
    warnings = (
        [] if intent.is_about_the_data else [*checks.check_fitness(request, findings), *_doubts(request, findings)]
    )
    checks.check_evidence(request, findings)
    sentences = list(intent.state(request, findings))
    checks.check_numbers(request, findings, " ".join(sentences), intent.spellings(request, findings))
    warnings += other_breaches.notices_on(request, findings.others)
    if (clearance := request.release.clearance).is_limited:
        warnings.insert(0, notice(request, "some_rows", rows=str(clearance)))
    else:
        warnings += break_notices(request.book, request.plan, findings.figures, request.words)
    findings.warnings = [*warnings, *findings.warnings, *delivery_notices(request)]
    return [*sentences, *other_breaches.sentences_on(request, findings.others)]


def _doubts(request: Request, findings: Findings) -> Iterable[Notice]:
    yield from doubts(request, findings.overall)
    undetermined: dict[str, set[int]] = defaultdict(set)
    for number, figure in findings.listed.items():
        if figure.status == "undetermined":
            undetermined[request.level].add(number)
    rooms = [one for one in findings.figures if one.name.endswith("headroom") and one.status == "undetermined"]
    if any(room.name in ("group_headroom", "crr_headroom") for room in rooms):
        groups = (subject_of(request, room, "group") for room in rooms)
        undetermined["group"] = {group.number for group in groups if group and group.number}
    if request.plan.intent == "limit_breaches" or any(figure.status for figure in findings.figures):
        yield from verdict_doubts(request, undetermined)
        yield from _rows_under_rules(request, findings)
        yield from unstated_notices(request.words, findings.figures)


def _rows_under_rules(request: Request, findings: Findings) -> Iterable[Notice]:
    """The widest doubts in the first few open lines of the policy's rules."""
    open_lines = [
        (index, one)
        for index, one in enumerate(findings.figures)
        if one.rule not in (None, *BUILT_IN_RULES) and one.status == "undetermined" and one.low != one.high
    ]
    pages = (evidence_of(request, one, index, 0, NAMED_AT_MOST) for index, one in open_lines[:_LINES_LOOKED_INTO])
    rows = list({row["row"]: row for page in pages for row in page.left_out}.values())
    rows.sort(key=lambda row: row["high"] is not None)
    if rows:
        text = request.words.say("limits.rows_to_fix", rows=places(request, rows[:NAMED_AT_MOST], 0))
        yield Notice(code="rows_to_fix", text=text)
