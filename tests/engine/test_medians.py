"""On a large book a median lists only a band of the values. That must change no figure, whatever the band."""

from decimal import Decimal

import pytest

from probant.engine.compiler import lines
from probant.model.plan import Plan
from probant.service import Service

LOANS = {"field": "product", "in": ["loan"]}
PLANS = [
    {"measures": [{"median": "exposure"}]},
    {"measures": [{"median": "exposure", "where": LOANS}, {"median": "pd"}], "by": ["date"]},
    {"measures": [{"change": {"median": "exposure"}}], "where": {"field": "lgd", "op": ">", "value": "0.2"}},
]


def worked_out(workspace, plan):
    """Its figures, and whether they came from a band."""
    service = Service(workspace)
    answer = service.query(Plan.model_validate({"intent": "analysis", **plan}), user="tests")
    assert answer.figures, answer.refusal
    lists = [query.sql for query in service.queries(answer.id) if "list_aggregate" in query.sql]
    return [(one.value, one.low, one.high) for one in answer.figures], "count_if" in lists[-1]


@pytest.mark.parametrize("plan", PLANS)
def test_a_sampled_band_changes_no_figure(demo_workspace, monkeypatch, plan):
    expected, _ = worked_out(demo_workspace, plan)
    for name, value in {"_BANDED_FROM_ROWS": 0, "_PERCENT": 100, "_FEWEST": 1}.items():
        monkeypatch.setattr(lines, name, value)
    assert worked_out(demo_workspace, plan)[0] == expected


@pytest.mark.parametrize(
    ("bottom", "top", "holds"),
    [
        ("0.3", "3", True),
        ("0.001", "2", True),
        ("0.5", "999", True),
        ("1", "1", False),
        ("2", "9", False),
        (0, 0, False),
    ],
)
def test_a_band_is_used_only_if_it_holds_the_middle(demo_workspace, monkeypatch, bottom, top, holds):
    expected, _ = worked_out(demo_workspace, PLANS[0])
    band = [Decimal(end) * expected[0][0] for end in (bottom, top)]
    monkeypatch.setattr(lines, "_bands", lambda query: {(0, query.cell_of(query.terms[0])): band})
    assert worked_out(demo_workspace, PLANS[0]) == (expected, holds)
