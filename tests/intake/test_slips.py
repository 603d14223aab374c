"""Amounts that fall apart, ditto marks, wide digits, and deliveries that are cut short."""

import re
from decimal import Decimal

import pytest

from probant.intake.questions import Unanswered


def asked(desk, text, **options):
    """The code of the one question, and the option that says yes to it."""
    with pytest.raises(Unanswered) as stop:
        desk.load_euros(text, **options)
    (one,) = stop.value.questions
    assert one.cause("fr") and one.otherwise("fr")
    return one.code, one.answers[0].words[1:]


def book(count):
    return " / ".join(["name,amount", *(f"Client {number},{1000 + number}" for number in range(count))])


@pytest.mark.parametrize(
    "text",
    [
        "name,amount,note / Oak,600, / Elm,1,200",
        "name,amount,note / Oak,2,300 / Elm,1,200",
        "name,amount, / Oak,600 / Elm,€1,200.50",
        "name,amount,comment / Oak,600 / Elm,1200,5",
        "name,amount,product,desk / Oak,600,loan / Elm,-1,200,bond",
        "name,amount,provision,collateral / Oak,600 / Elm,1,200,000",
        "name,amount,provision,note / Oak,6000,0, / Elm,7000,1,200",
        "name,amount,date,note / Oak,600,20260331 / Elm,1,200,20260331",
        "name,amount,currency,note / Oak,600,EUR, / Elm,1,200,EUR",
        "name,amount,x / " + "Oak,600, / " * 1500 + "Elm,1,200",
    ],
    ids=range(10),
)
def test_a_number_that_may_have_fallen_into_two_cells_is_asked_about(desk, text):
    code, yes = asked(desk, text)
    assert code == "split_amount"
    desk.load_euros(text, accept=yes)
    desk.load_euros(re.sub(r"Elm,(\D?1,200(,000|\.50)?|1200,5)", r'Elm,"\1"', text), decimal=".", scale=1, accept=yes)
    assert abs(desk.amounts()[-1]) >= 1200


def test_a_limit_that_may_have_fallen_into_two_cells_is_asked_about(desk):
    with pytest.raises(Unanswered, match="line 3: '1' is followed by '200'"):
        desk.load("name,limit,note / Oak,600 / Elm,1,200", kind="counterparties")


@pytest.mark.parametrize(
    "text",
    [
        "name,amount,provision / Oak,600, / Elm,700,100",
        "name,amount,provision,collateral / Oak,600 / Elm,700,50,200",
        "name,amount,product / Oak,600,loan / Elm,700,40",
        "name,amount,branch / Oak,600,101 / Elm,700,102",
        "name,amount,days / Oak,600, / Elm,700,30",
        "name,amount,note / Oak,600,12345 / Elm,700,200",
        "name;amount;note / Oak;600 / Elm;700;200",
        "name,amount,note / Oak,600,late / Elm,700, / Ash,1,200,late",
    ],
)
def test_a_column_of_numbers_may_follow_the_amounts(shared_desk, text):
    shared_desk.load_euros(text)
    assert shared_desk.amounts()[:2] == [600, 700]


@pytest.mark.parametrize("mark", ["idem", "Ditto", '""""', "〃", "-„-"])
def test_a_ditto_mark_is_the_cell_above(shared_desk, mark):
    rows = f"Oak,1,USD / {mark},2,{mark} / {mark},{mark},EUR / DITO,4,{mark}"
    shared_desk.load_euros(f"name,amount,currency / {rows}")
    wanted = [("Oak", "USD"), ("Oak", "USD"), ("Oak", "EUR"), ("DITO", "EUR")]
    assert (shared_desk.select("counterparty, currency"), shared_desk.amounts()) == (wanted, [1, 2, 0, 4])


def test_full_width_digits_are_read_and_asked_about_as_others(desk):
    desk.load(
        "name;amount;date / Oak;１，２００．５０;２０２６／０３／３１ / Elm;（４０）;２０２６／０３／３１",
        currency="EUR",
    )
    assert (desk.amounts(), str(desk.last.date)) == ([Decimal("1200.5"), -40], "2026-03-31")
    with pytest.raises(Unanswered, match="can be read two ways"):
        desk.load_euros("name;amount / Oak;１．２００", source="wide")


def test_a_text_with_no_final_line_end_is_asked_about_where_its_source_had_one(desk):
    desk.load_euros(book(300), date="2026-02-28")
    text = book(300).replace(" / ", "\n").encode()
    code, yes = asked(desk, text)
    assert code == "no_line_end"
    desk.load_euros(text + b"\nRows: 300", dry_run=True)
    desk.load_euros(text, accept=yes)
    desk.load_euros(text[:-1] + b"8")
    assert desk.amounts()[-1] == 1298


@pytest.mark.parametrize("day", ["2026-02-28", "2026-03-31"])
def test_far_fewer_rows_than_the_last_delivery_are_asked_about(desk, day):
    desk.load_euros(book(1000), date="2026-02-28")
    for text, more in ((book(700), {}), (book(600), {"control_rows": 600}), (book(9), {"date": "2026-01-31"})):
        desk.load_euros(text, **{"date": day, "dry_run": True} | more)
    code, yes = asked(desk, book(600), date=day)
    desk.load_euros(book(600), date=day, accept=yes)
    assert (code, desk.last.rows) == ("fewer_rows", 600)
    assert asked(desk, book(300), date=day)[0] == "fewer_rows"
