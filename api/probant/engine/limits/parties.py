"""The built-in limits: on each counterparty, on each group, and of the law. dbt has judged them."""

from collections.abc import Iterable
from typing import Literal

from probant.book.release.release import Book, Row
from probant.engine.compiler.lines import Ends
from probant.engine.compiler.queries import remembered, run
from probant.engine.compiler.scope import Scope
from probant.engine.figures import cents
from probant.engine.limits.line import LimitLine
from probant.engine.verdicts import causes_of

EVERYONE = 2**31
_WHOLE_BOOK = Scope()


def party_lines(
    book: Book,
    rule: str,
    *,
    most: int = EVERYONE,
    scope: Scope = _WHOLE_BOOK,
    numbers: Iterable[int] | None = None,
    listed: Literal["all", "open", "breach"] = "all",
    with_lone_groups: bool = False,
) -> list[LimitLine]:
    """The worst first. A group of one is its counterparty again, so it is left out unless its verdict differs."""
    chosen = None if numbers is None else tuple(sorted(numbers))
    arguments = {"scope": scope, "numbers": chosen, "listed": listed, "with_lone_groups": with_lone_groups}
    rows = run(book, "party_lines", rule=rule, n=most, **arguments)
    return list(book.remember(("lines of parties", rule, most, *arguments.items()), lambda: _lines(book, rule, rows)))


def _lines(book: Book, rule: str, rows: list[Row]) -> list[LimitLine]:
    lines = []
    for row in rows:
        key = book.release.contents.directory.bearer_of(row["counterparty_key"]).key
        lines.append(
            LimitLine(
                rule=rule,
                date=book.date,
                keys={"counterparty" if rule == "counterparty" else "group": row["name"]},
                ids=(key,),
                ends=Ends(row["value"], row["low"], row["high"]),
                unit=book.policy.reporting_currency,
                limit=cents(row["limit_amount"]) or row["limit_amount"],
                status=row["status"],
                least_room=row["room_low"],
                settled_by=causes_of(row),
                party=key,
                number=row["subject_no"],
                exposure=row["exposure"] if row["exposure"] != row["value"] else None,
            )
        )
    return lines


def in_breach(book: Book, rule: str) -> frozenset[int]:
    """Their numbers, which spare most answers a query."""
    return remembered(
        book, ("in_breach", rule), lambda: frozenset(one["no"] for one in run(book, "in_breach", rule=rule))
    )


def relatives(book: Book, level: str, numbers: Iterable[int]) -> dict[str, set[int]]:
    """By level: these subjects, with a counterparty's group, or a group's members."""
    rows = run(book, "relatives", level=level, numbers=tuple(sorted(numbers)))
    return {"counterparty": {row["counterparty_no"] for row in rows}, "group": {row["group_no"] for row in rows}}
