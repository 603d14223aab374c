"""New plans and pages over HTTP, with their ranges, crosscheck and audit write."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import duckdb
from benchmarks.meter import Cost, median, note, p95, summed_up, timed
from benchmarks.server import Server

from probant.book.release.release import Release
from probant.store.workspace import Workspace

_ROUNDS, _PLAIN_ROUNDS = 5, 20
_CLEAN = """
    select exposure_id, name as counterparty, value as amount, r.country, rating, stage, provision,
        pd::decimal(9, 6) as pd, lgd::decimal(9, 6) as lgd
    from {fct_rows} as r join {dim_counterparties} using (counterparty_no) where status = 'kept'
"""
_EXPOSURE = {"sum": "exposure"}
_ANALYSES: dict[str, tuple[dict[str, Any], str]] = {
    "a sum by country": (
        {"measures": [_EXPOSURE], "by": ["country"]},
        "select country, sum(amount) from now group by 1",
    ),
    "a weighted mean by two fields": (
        {"measures": [{"mean": "pd"}], "by": ["stage", "country"]},
        "select stage, country, sum(pd * amount) / sum(amount) from now group by 1, 2",
    ),
    "a ratio by rating": (
        {"measures": [{"metric": "coverage_ratio"}], "by": ["rating"]},
        "select rating, sum(provision) / sum(amount) from now group by 1",
    ),
    "a median": ({"measures": [{"median": "exposure"}]}, "select median(amount) from now"),
    "the top ten by provision": (
        {"measures": [{"sum": "provision"}], "by": ["counterparty"], "n": 10},
        "select counterparty, sum(provision) from now group by 1 order by 2 desc limit 10",
    ),
    "the top ten movers": (
        {"measures": [{"change": _EXPOSURE}], "by": ["counterparty"], "n": 10},
        "select counterparty, sum(amount) from (select counterparty, amount from now union all "
        "select counterparty, -amount from before) group by 1 order by 2 desc limit 10",
    ),
    "a migration of stages": (
        {"measures": [_EXPOSURE], "by": ["stage_before", "stage"]},
        "select b.stage, a.stage, sum(a.amount) from now as a left join 'before.parquet' as b "
        "using (counterparty, exposure_id) group by 1, 2",
    ),
}


def analyses(server: Server, home: Path, scratch: Path) -> tuple[list[Cost], Cost]:
    """Each one's ratio to the same SQL by hand on the kept rows as plain Parquet, and the median cost of that SQL."""
    release = Release.open(Workspace(home))
    database = duckdb.connect(config={"file_search_path": str(scratch)})
    database.execute("set enable_progress_bar = false")
    books = dict(zip(("before", "now"), release.manifest.books.values(), strict=True))
    for name, entry in books.items():
        database.execute(f"copy ({release.over(entry, _CLEAN)}) to '{scratch / name}.parquet'")

    def by_hand(statement: str) -> None:
        database.execute(statement).fetchall()

    ratios, floors = [], []
    for title, (plan, statement) in _ANALYSES.items():
        ours, theirs = [], []
        for turn in range(_ROUNDS):
            bound = f"0.{1500 + 11 * turn}"  # New each time, so that nothing is remembered.
            tables = ", ".join(f"{name} as (from '{name}.parquet' where lgd > {bound})" for name in books)
            where = {"field": "lgd", "op": ">", "value": bound}
            ours.append(server.cost_of_answer({"intent": "analysis", "where": where, **plan}))
            theirs.append(timed(partial(by_hand, f"with {tables} {statement}")))
        note(title, median(ours), median(theirs))
        ratios.append(median(ours).over(median(theirs)))
        floors.append(median(theirs))
    return ratios, median(floors)


def _plain_plans(names: list[str], draw: random.Random) -> Iterator[dict[str, Any]]:
    """One plan per intent, most of them never seen before."""
    products, countries = ["loan", "bond", "derivative", "guarantee", "deposit"], ["FR", "DE", "IT", "ES", "NL", "US"]
    only = {"product": draw.sample(products, 2), "country": draw.sample(countries, 3)}
    bound = {"op": ">", "amount": str(draw.randrange(10**6, 10**7))}
    yield {"intent": "counterparty_exposure", "subjects": [draw.choice(names)]}
    yield {"intent": "headroom", "subjects": [draw.choice(names)]}
    yield {"intent": "top_counterparties", "n": draw.randint(1, 50)}
    yield {"intent": "portfolio_total", "only": only}
    yield {"intent": "breakdown", "by": "currency", "only": only}
    yield {"intent": "exposures_above", **bound}
    yield {"intent": "exposures_above", "level": "exposure", **bound}
    yield {"intent": "concentration", "only": only}
    yield {"intent": "change", "subjects": [draw.choice(names)]}
    yield from ({"intent": intent} for intent in ("limit_breaches", "large_exposures", "freshness", "data_quality"))


def plain_intents(large: Server, small: Server) -> Cost:
    """The ratio of their p95s. The two take turns, so that a slow spell of the machine falls on both."""
    costs: dict[Server, dict[str, list[Cost]]] = {one: defaultdict(list) for one in (large, small)}
    names = {one: [figure["key"] for figure in _largest(one)["figures"]] for one in costs}
    for turn in range(_PLAIN_ROUNDS + 1):
        for server, by_intent in costs.items():
            for plan in _plain_plans(names[server], random.Random(turn)):
                cost, refusal = server.attempt(plan)
                # The first round opens the release. The generator leaves a few names stale, and those are refused.
                if turn and not (refusal and "subjects" in plan):
                    assert not refusal, refusal
                    by_intent[plan["intent"] + ", on rows" * ("level" in plan)].append(cost)
    for intent in costs[large]:
        note(intent, median(costs[large][intent]), median(costs[small][intent]))
    ours, theirs = (p95(cost for some in costs[one].values() for cost in some) for one in (large, small))
    note("p95 of the plain intents", ours, theirs)
    return ours.over(theirs)


def pages(server: Server, by_hand: Cost) -> Cost:
    """The slowest of the parts that read rows, each the median of five that nobody has asked for yet."""
    answer = _largest(server)
    evidence = f"/answers/{answer['id']}/evidence/rows"
    lines = [server.json(f"{one['evidence']}?limit=1")["rows"][0]["row"] for one in answer["figures"][:_ROUNDS]]
    parts = {
        "the review queue": [f"/data/review/items?offset={20 * turn}" for turn in range(_ROUNDS)],
        "rows to fix": [f"/data/quality/rows?offset={50 * turn}" for turn in range(_ROUNDS)],
        "evidence": [f"{evidence}?figure={turn}&offset=0" for turn in range(_ROUNDS)],
        "a line as it was typed": [f"/data/row/line?id={line}" for line in lines],
        "a counterparty's credit": [
            f"/counterparty/credit?key={quote(one['key'])}" for one in answer["figures"][:_ROUNDS]
        ],
    }
    medians = []
    for title, paths in parts.items():
        costs = [server.cost_of_page(path) for path in paths]
        note(f"{title}, the first time", costs[0], by_hand)
        note(title, median(costs), by_hand)
        medians.append(median(costs))
    return summed_up(max, medians).over(by_hand)


def _largest(server: Server) -> dict[str, Any]:
    answer = server.answer({"intent": "top_counterparties", "n": 100})
    return answer | {"figures": [one for one in answer["figures"] if one.get("key")]}
