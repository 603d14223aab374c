"""Large exposures, laid out after COREP C 26 to C 29. It is no filing."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from probant.book.release.release import Row
from probant.workflows.reporting.article_394 import further_lists, shadow_banks
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Cell, Kind, Ranged, Section, Table
from probant.workflows.reporting.sections import remarks_of, share, table, verdict_on

_MEMBERS = """
    select
        people.name, people.lei, people.country, people.sector, people.group_no, heads.name as group_name,
        shares.* exclude (exposure_high, net_high),
        case when not is_exposure_unbounded then shares.exposure_high end as exposure_high,
        case when not is_net_unbounded then shares.net_high end as net_high
    from fct_large_exposures as groups
    join dim_counterparties as people using (group_no)
    join dim_counterparties as heads on groups.group_no = heads.counterparty_no
    left join fct_crr_counterparties as shares on people.counterparty_no = shares.counterparty_no
    where groups.is_large
    order by groups.exposure desc, heads.name, groups.group_no, shares.exposure desc nulls last, people.name
"""
_STEPS = (
    *("gross", "netting", "undrawn", "provisions", "guarantees_given", "collateral_issued", "exposure"),
    *("collateral", "property", "collateral_moved", "guarantees_received", "moved_in_group", "exempt", "net"),
)
_STEPS_PER_PAGE = 8
_ALWAYS_SHOWN = ("gross", "exposure", "net")
_WARNINGS = ("institution_limit", "mitigation_ignored", "unstated_fact")
_VERDICT: dict[str, Kind] = {"of_tier1": "share", "limit": "money", "verdict": "verdict"}


def large_exposures_section(basis: Basis) -> Section:
    title, answer = basis.say("section.large"), basis.answer("large_exposures")
    if basis.tier1 is None or (answer.refusal and answer.refusal.code == "no_data"):
        return Section("large", title, [], remarks_of(answer))
    large, members = [row for row in basis.legal_groups if row["is_large"]], basis.book.fetch(_MEMBERS)
    remarks = [Badge(basis.say("remark.no_filing")), *remarks_of(answer, *_WARNINGS)]
    if any(row["status"] == "breach" for row in basis.legal_groups):
        remarks.insert(0, Badge(basis.words.say("large_exposures.report"), "breach"))
    if unknown := shadow_banks(basis.release)[1]:
        remarks.append(Badge(basis.say("remark.unknown_shadow_banks", names=basis.words.listed(unknown)), "warn"))
    tables = [
        _limits(basis, basis.tier1),
        _identities(basis, members),
        *_groups(basis, large),
        *_members(basis, members),
    ]
    return Section("large", title, [*tables, _others(basis), _further(basis)], remarks)


def _limits(basis: Basis, tier1: Decimal) -> Table:
    used = basis.book.fetch("select distinct limit_rule, limit_amount from fct_large_exposures order by limit_rule")
    amounts = {"tier1": tier1, "large": tier1 / 10} | {row["limit_rule"]: row["limit_amount"] for row in used}
    rows: list[list[Cell]] = [[basis.say(f"limit.{rule}"), amount, amount / tier1] for rule, amount in amounts.items()]
    return table(basis, "c26", {"item": "text", "amount": "money", "share_of_tier1": "share"}, rows)


def _identities(basis: Basis, members: list[Row]) -> Table:
    def label(row: Row, field: str) -> str | None:
        return row[field] and basis.words.label(field, row[field])

    rows: list[list[Cell]] = [
        [row["group_name"], row["name"], row["lei"], label(row, "country"), label(row, "sector")] for row in members
    ]
    columns: dict[str, Kind] = {"group": "text", "counterparty": "text", "lei": "code"}
    return table(basis, "c27", columns | {"country": "text", "sector": "text"}, rows)


def _groups(basis: Basis, large: list[Row]) -> Iterator[Table]:
    for suffix, steps in _steps_taken(large).items():
        ends = _VERDICT if "net" in steps else {}
        rows: list[list[Cell]] = [
            [row["name"], *_steps(row, steps), *_verdict(basis, row)[: len(ends)]] for row in large
        ]
        yield table(basis, f"c28{suffix}", {"group": "text", **_columns(steps), **ends}, rows)


def _members(basis: Basis, members: list[Row]) -> Iterator[Table]:
    sizes = Counter(row["group_no"] for row in members)
    exposed = [
        row for row in members if sizes[row["group_no"]] > 1 and (row["exposure_high"] != 0 or row["net_high"] != 0)
    ]
    for suffix, steps in _steps_taken(exposed).items():
        ends: dict[str, Kind] = {"of_tier1": "share"} if "net" in steps else {}
        rows: list[list[Cell]] = [
            [row["group_name"], row["name"], *_steps(row, steps), *(share(row["net"], basis.tier1) for _ in ends)]
            for row in exposed
        ]
        yield table(
            basis, f"c29{suffix}", {"group": "heading", "counterparty": "text", **_columns(steps), **ends}, rows
        )


def _others(basis: Basis) -> Table:
    def why(row: Row) -> str:
        reasons = [basis.say(f"limit.{flag}") for flag in ("may_be_large", "is_reportable") if row[flag]]
        return "; ".join(reasons) or basis.say("limit.nameless")

    rows: list[list[Cell]] = [
        [row["name"], why(row), _ranged(row, "exposure"), _ranged(row, "net"), *_verdict(basis, row)]
        for row in basis.legal_groups
        if not row["is_large"]
    ]
    columns: dict[str, Kind] = {"group": "text", "why": "text", "before_mitigation": "range", "net": "range"}
    return table(basis, "others", columns | _VERDICT, rows)


def _further(basis: Basis) -> Table:
    rows: list[list[Cell]] = [
        [basis.say(f"listed.{name}"), row["name"], row["size"], _ranged(row, "exposure"), _ranged(row, "net")]
        for name, listed in further_lists(basis.release, basis.book)._asdict().items()
        for row in listed
    ]
    columns: dict[str, Kind] = {"list": "heading", "group": "text", "ranked_on": "money"}
    return table(basis, "further", columns | {"before_mitigation": "range", "net": "range"}, rows)


def _steps_taken(rows: list[Row]) -> dict[str, list[str]]:
    """By table. A page has no room for columns of zeros, and more steps than it holds go on in a second table."""
    steps = [step for step in _STEPS if step in _ALWAYS_SHOWN or any(row.get(step) for row in rows)]
    middle = steps.index("exposure")
    return {"": steps} if len(steps) <= _STEPS_PER_PAGE else {"": steps[: middle + 1], "_net": steps[middle:]}


def _columns(steps: list[str]) -> dict[str, Kind]:
    ranged = {"exposure": "before_mitigation", "net": "net"}
    return {ranged.get(step, step): "range" if step in ranged else "money" for step in steps}


def _steps(row: Row, steps: list[str]) -> list[Cell]:
    return [_ranged(row, step) if step in ("exposure", "net") else row[step] for step in steps]


def _ranged(row: Row, name: str) -> Ranged:
    return Ranged(row[name], row[f"{name}_low"], row[f"{name}_high"])


def _verdict(basis: Basis, row: Row) -> list[Cell]:
    badge = verdict_on(basis, row, "group")
    return [share(row["net"], basis.tier1), row["limit_amount"], badge]
