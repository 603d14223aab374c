"""Groups at 10 % of Tier 1 or more, against the limit of CRR 395(1)."""

from collections.abc import Iterable
from decimal import Decimal

from probant.book.release.release import Row
from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.compiler.totals import total_of
from probant.engine.figures import money_figure, ranged, with_range
from probant.engine.fitness import vetted_row
from probant.engine.intent import STATED_ITEMS, Check, Findings, Intent, Trail, subject_of
from probant.engine.notices import NAMED_AT_MOST, names_notice, notice, places
from probant.engine.refusal import Refused
from probant.engine.request import LIST_LENGTH, Request
from probant.engine.verdicts import fields_of_verdict, verdict_words
from probant.model.answer import Figure, Notice

# From gross to exposure, then from exposure to net.
STEPS = (
    *("gross", "netting", "undrawn", "provisions", "guarantees_given", "collateral_issued"),
    *("collateral", "property", "collateral_moved", "guarantees_received", "exempt"),
)
_ALWAYS_GIVEN = ("gross", "provisions", "guarantees_given", "collateral", "guarantees_received", "exempt")


class LargeExposures(Intent):
    def retrieve(self, request: Request) -> Findings:
        book = request.book
        if book.policy.limits.tier1_at(book.date) is None:
            raise Refused("no_data", request.words.say("refusal.no_tier1", date=request.words.day(book.date)))
        if request.book_value and not run(book, "crr_group", number=None):
            raise Refused("no_data", request.words.say("refusal.no_euro_rate", currency=request.currency))
        rows = _groups(request, "is_large", LIST_LENGTH + 1)
        listed = {row["group_no"]: _figure(request, row) for row in rows[:LIST_LENGTH]}
        overall, warnings = total_of(book, request.scope), list(_warnings(request, rows))
        return Findings(list(listed.values()), overall, len(rows) > LIST_LENGTH, warnings, listed=listed)

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        (members,) = run(request.book, "crr_members_total", numbers=tuple(findings.listed))
        yield sum(figure.value for figure in findings.figures), members["exposure"]
        yield sum(figure.net or 0 for figure in findings.figures), members["net"]

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words = request.words
        yield words.say("large_exposures.lead" if findings.figures else "large_exposures.none")
        stated = [one for rank, one in enumerate(findings.figures) if rank < STATED_ITEMS or one.status == "breach"]
        for figure in stated:
            assert figure.net is not None
            net = with_range(request, figure.net, figure.net_low, figure.net_high)
            slots = {"value": ranged(request, figure), "net": net, "verdict": verdict_words(words, figure)}
            yield words.say(
                "large_exposures.item", subject=figure.subject, steps=_stated_steps(request, figure), **slots
            )
        if len(stated) < len(findings.figures):
            yield words.say("list.more")
        if any(figure.status == "breach" for figure in findings.figures):
            yield words.say("large_exposures.report")

    def trail(self, request: Request, figure: Figure) -> Trail:
        return crr_trail(request, figure)


def crr_trail(request: Request, figure: Figure) -> Trail:
    group = subject_of(request, figure, "group")
    assert group
    return Trail(Scope((group.people,)), "evidence_crr", {"steps": (*STEPS[:6], "exposure", *STEPS[6:], "net")})


def _groups(request: Request, kind: str, n: int) -> list[Row]:
    return run(request.book, "large_exposures", scope=request.scope, kind=kind, n=n)


def _figure(request: Request, row: Row) -> Figure:
    return money_figure(
        request,
        "exposure",
        row["name"],
        (row["exposure"], row["exposure_low"], row["exposure_high"]),
        **{name: row[name] for name in ("net", "net_low", "net_high")},
        **fields_of_verdict(vetted_row(request, row, "group")),
        steps={name: row[name] for name in STEPS if row[name] or name in _ALWAYS_GIVEN},
        key=row["counterparty_key"],
    )


def _stated_steps(request: Request, figure: Figure) -> str:
    steps = {name: amount for name, amount in (figure.steps or {}).items() if amount}
    if set(steps) <= {"gross"}:
        return ""
    words = request.words
    said = (words.say(f"step.{name}", amount=words.money(amount, request.currency)) for name, amount in steps.items())
    return words.say("large_exposures.steps", steps=", ".join(said))


def _warnings(request: Request, rows: list[Row]) -> Iterable[Notice]:
    yield notice(request, "simplified")
    limits = request.book.policy.limits
    general = (limits.tier1_at(request.book.date) or Decimal(0)) / 4
    if limits.institution is None and any(row["limit_amount"] > general for row in rows):
        yield notice(request, "institution_limit")
    yield from names_notice(request, "may_be_large", _groups(request, "may_be_large", NAMED_AT_MOST + 1))
    yield from names_notice(request, "reportable_300m", _groups(request, "is_reportable", LIST_LENGTH), LIST_LENGTH)
    if ignored := run(request.book, "mitigation_ignored", n=NAMED_AT_MOST):
        count = ignored[0]["row_count"]
        yield notice(request, "mitigation_ignored", count, rows=places(request, ignored, count))
