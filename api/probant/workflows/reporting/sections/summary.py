"""The first page, and the last: what needs the committee, and what the pack rests on."""

from dataclasses import replace
from datetime import datetime

from probant.engine.verdicts import advice_on, cause_words
from probant.language.advice import for_pages
from probant.model.answer import Answer
from probant.store.audit import Entry
from probant.store.signoffs import Signoff
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.check import Check, CheckFinding
from probant.workflows.reporting.document import Badge, Cell, Headline, Kind, Quantity, Ranged, Section, Tone
from probant.workflows.reporting.sections import marked, table
from probant.workflows.reporting.sources import deliveries_under, policy_digest

_FINDINGS_PRINTED = 12


def headlines(basis: Basis, check: Check, total: Answer, change: Answer) -> list[Headline]:
    since = basis.release.date_before(basis.book.date)
    label = basis.say("headline.change", date=basis.words.day(since)) if since else basis.say("section.changes")
    large = basis.answer("large_exposures")
    has_large = basis.tier1 is not None and not (large.refusal and large.refusal.code == "no_data")
    count = basis.words.number(sum(row["is_large"] for row in basis.legal_groups)) if has_large else "–"
    tier1 = basis.say("headline.tier1", amount=basis.money(basis.tier1)) if basis.tier1 else ""
    return [
        _amount(basis, basis.say("headline.total"), total),
        _amount(basis, label, change, signed=True),
        _verdicts(basis, check, "breach"),
        _verdicts(basis, check, "undetermined"),
        Headline(basis.say("section.large"), count, tier1 or basis.say("headline.no_tier1")),
    ]


def signature(basis: Basis, signoffs: list[Signoff]) -> Badge:
    own = {one.author: one for one in signoffs if one.release == basis.release.id}
    said = [basis.say("cover.by", author=name, on=basis.words.day(one.made_at.date())) for name, one in own.items()]
    if not said:
        return Badge(basis.say("cover.unsigned"), "warn")
    return Badge(basis.say("cover.signed", names=basis.words.listed(said)), "within")


def summary_section(basis: Basis, check: Check, total: Answer, restated: Section | None) -> Section:
    columns: dict[str, Kind] = {"name": "text", "measure": "text", "value": "range", "limit": "money"}
    found = sorted(check.findings, key=lambda one: one.kind != "breach")
    rows = [_line(basis, one) for one in found if one.value is not None]
    made = table(basis, "findings", columns | {"use": "use", "verdict": "verdict"}, rows)
    advice = advice_on(basis.words, (cause for one in check.findings for cause in one.settled_by))
    remarks = [*(restated.remarks if restated else []), *_cautions(check, total), *map(Badge, advice)]
    tables = [replace(made, printed=_FINDINGS_PRINTED)] if rows or _has_limits(basis) else []
    if not tables:
        remarks.append(Badge(basis.words.say("refusal.no_limit"), "warn"))
    return Section("summary", basis.say("section.summary"), tables, remarks)


def basis_section(basis: Basis, signoffs: list[Signoff], issued: Entry) -> Section:
    manifest = basis.release.manifest

    def stamp(who: str, when: datetime) -> str:
        return f"{who}, {when:%Y-%m-%d %H:%M} UTC"

    facts = {
        "release": manifest.id,
        "built": stamp(manifest.built_by, manifest.built_at),
        "issued": stamp(issued.actor, datetime.fromisoformat(issued.at)),
        "policy": policy_digest(manifest),
        "head": f"{issued.seq}:{issued.hash}",
    }
    files: list[list[Cell]] = [
        [basis.say(f"kind.{one.kind}"), file, one.loaded_by, one.loaded_at.date(), sha256]
        for one in deliveries_under(basis.release, [basis.book.date])
        for file, sha256 in dict.fromkeys((part.file, part.sha256) for part in one.parts)
    ]
    signed: list[list[Cell]] = [[one.author, one.made_at.date(), one.release, one.total, one.note] for one in signoffs]
    signed_columns: dict[str, Kind] = {"signer": "text", "on": "date", "release": "code", "exposure": "money"}
    tables = [
        table(basis, "facts", {"item": "text", "value": "code"}, [[basis.say(f"fact.{k}"), facts[k]] for k in facts]),
        table(basis, "files", {"kind": "text", "file": "text", "loader": "text", "on": "date", "sha": "code"}, files),
        table(basis, "signoffs", signed_columns | {"note": "text"}, signed),
    ]
    return Section("basis", basis.say("section.basis"), tables)


def _cautions(check: Check, total: Answer) -> list[Badge]:
    texts = [one.text for one in check.findings if one.value is None]
    if total.refusal:
        texts.append(total.refusal.reason)
    return [Badge(text, "warn") for text in dict.fromkeys(texts)]


def _amount(basis: Basis, label: str, answer: Answer, *, signed: bool = False) -> Headline:
    if answer.refusal:
        return Headline(label, "–", basis.say("headline.not_given"))
    figure = answer.figures[0]
    ends = basis.range_text(figure.low, figure.high) if figure.low != figure.high or figure.low is None else ""
    return Headline(label, basis.words.money(figure.value, basis.currency, signed=signed), ends)


def _verdicts(basis: Basis, check: Check, status: str) -> Headline:
    label = basis.say(f"headline.{status}")
    if not _has_limits(basis):
        return Headline(label, "–", basis.say("headline.no_limit"))
    scopes: list[str] = [one.scope for one in check.findings if one.kind == status and one.rule]
    counts = {
        scope: basis.words.number(scopes.count(scope)) for scope in ("legal", "counterparty", "group", "portfolio")
    }
    detail = basis.say("headline.own", **counts) + (basis.say("headline.legal", **counts) if basis.tier1 else "")
    detail += basis.say("headline.portfolio", **counts) if basis.release.policy.limits.rules else ""
    if approved := sum(one.kind == status and one.is_approved for one in check.findings):
        detail += basis.say("headline.approved", approved)
    tone: Tone = "plain" if not scopes else "breach" if status == "breach" else "undetermined"
    return Headline(label, basis.words.number(len(scopes)), detail, tone)


def _has_limits(basis: Basis) -> bool:
    return basis.has_own_limits or basis.tier1 is not None or bool(basis.release.policy.limits.rules)


def _line(basis: Basis, one: CheckFinding) -> list[Cell]:
    assert one.value is not None and one.limit is not None and one.unit
    measure = basis.say(f"measure.{one.scope}")
    if one.settled_by:
        measure += f" ({for_pages(cause_words(basis.words, one.settled_by), basis.words.language)})"
    figures = (Ranged(one.value, one.low, one.high, one.unit), Quantity(one.limit, one.unit), one.utilisation)
    return [
        one.name,
        measure,
        *figures,
        marked(basis, "breach" if one.kind == "breach" else "undetermined", one.excess),
    ]
