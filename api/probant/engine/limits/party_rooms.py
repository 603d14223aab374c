"""A deal against the built-in limits: its counterparty's, its group's and the legal one."""

from collections.abc import Iterator
from decimal import Decimal

from probant.book.build.limits import equivalent_countries
from probant.book.release.release import Row
from probant.engine.compiler.lines import Ends
from probant.engine.compiler.queries import run
from probant.engine.figures import cents
from probant.engine.limits.deal import Deal
from probant.engine.limits.extra_row import ZERO
from probant.engine.limits.line import LimitLine
from probant.engine.limits.rule_rooms import Room
from probant.engine.limits.unplaced import rows_of_breaks
from probant.engine.verdicts import causes_of


def party_rooms(deal: Deal) -> Iterator[Room]:
    request, group = deal.request, deal.group
    weights = {"own": _weights(deal, is_legal=False), "legal": _weights(deal, is_legal=True)}
    rows: list[Row] = []
    if deal.is_newcomer:
        bank = {"is_bank": deal.given.get("sector") == "bank", "country": deal.given.get("country")}
        is_sure = bank["country"] in equivalent_countries(request.book.policy)
        unplaced = sum((max(ZERO, one.numbers["exposure"].high) for one in rows_of_breaks(request.book)), ZERO)
        missing = None if unplaced.is_infinite() else unplaced
        rows += run(request.book, "new_rooms", is_alone=not group, is_sure=is_sure, missing=missing, **bank, **weights)
    if known := group if deal.is_newcomer else deal.subject:
        level = "group" if deal.is_newcomer else request.level
        rows += run(request.book, "rooms", level=level, number=known.number, is_newcomer=deal.is_newcomer, **weights)
    for row in rows:
        limit, key = row["limit_amount"], row["counterparty_key"]
        ids = (request.directory.bearer_of(key).key if key else None,)
        used = Ends(limit - row["room"], limit - row["high"], None if row["low"] is None else limit - row["low"])
        line = LimitLine(
            *(row["rule"], request.book.date, {"group": row["name"] or deal.subject.name}, ids, used, request.currency),
            *(cents(limit) or limit, row["status"], row["least_room"], causes_of(row)),
            party=ids[0],
            exposure=row["counted"] if row["counted"] != row["value"] else None,
        )
        yield Room(line, row["value"], _size(row["least_room"], deal), _size(row["most_room"], deal))


def _weights(deal: Deal, *, is_legal: bool) -> tuple[Decimal, Decimal, Decimal]:
    """What the deal counts for: as it stands, at the least and at the most, by the facts that the policy states."""
    limits, amount, undrawn = deal.request.book.policy.limits, deal.amount, deal.money("undrawn")
    is_counted = limits.undrawn == "count" or (is_legal and limits.undrawn == "drawn_only")
    value = amount + undrawn * is_counted
    most = amount + undrawn * (is_counted or limits.undrawn is None)
    if not is_legal or amount < 0:
        return value, value, most
    provision, cover = deal.money("provision"), deal.money("collateral") + deal.money("guaranteed")
    # A guarantee or an issuer's paper moves to a limit that the deal does not name, so it gives no sure relief.
    is_plain = limits.protection and not {"collateral_type", "collateral_issuer"} & deal.given.keys()
    sure = deal.money("collateral") if is_plain else ZERO
    least = max(ZERO, value - provision - cover)
    return least, least, max(ZERO, most - provision - sure)


def _size(room_after: Decimal | None, deal: Deal) -> Decimal:
    """The amount that would use the room up, the deal's other fields being as they are."""
    return ZERO if room_after is None else max(ZERO, room_after + deal.amount)
