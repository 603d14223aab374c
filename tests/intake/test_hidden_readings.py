"""Files whose every cell reads well, and that a mark, a note or their shape shows to mean something else."""

import io
import json
import random

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from probant.intake.load import LoadOptions, load_files
from probant.intake.questions import Unanswered
from probant.model.errors import InputError

BOOK = "Client,Amount / Oak,900 / Elm,200"


def workbook(change):
    book = openpyxl.Workbook()
    for row in (["Client", "Amount"], ["Oak", 900], ["Elm", 200]):
        book.active.append(row)
    change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def notes(*cells):
    return workbook(lambda sheet: sheet.parent.create_sheet("Notes").append(cells))


def page(name, **envelope):
    return json.dumps(envelope | {"data": [{"client": name, "amount": 900}]}).encode()


def answered(desk, content, answer, **given):
    """The code of the one question, once the file is loaded with one of its answers."""
    name = given.pop("name", "book.csv")
    with pytest.raises(Unanswered) as stop:
        desk.load(content, name, **given)
    (one,) = stop.value.questions
    assert one.cause("fr") and all(one.meaning(choice, language) for choice in one.answers for language in ("en", "fr"))
    desk.load(content, name, **LoadOptions(**given).answered(one.answers[answer].words).model_dump(exclude_unset=True))
    return one.code


IN_EUROS = {"currency": "EUR", "date": "2026-03-31"}
ASKED = [
    ("possible_scale", 0, 1_100_000, notes("All amounts are in EUR thousands.")),
    (
        "possible_scale",
        0,
        1_100_000,
        workbook(lambda sheet: setattr(sheet["B1"], "comment", Comment("Al:\nin k€", ""))),
    ),
    ("possible_scale", 0, 1_100_000, workbook(lambda sheet: setattr(sheet.oddHeader.center, "text", "In thousands"))),
    ("possible_scale", 0, 1_100_000, "Client,Amount,,Amounts in kEUR / Oak,900,, / Elm,200,,"),
    ("possible_scale", 0, 1_100_000, "Client,Amount,, / Oak,900,,NB: amounts in thousands / Elm,200,,"),
    ("possible_scale", 0, 1_100_000, "client,amt_k / Oak,900 / Elm,200"),
    ("possible_scale", 0, 11, "client,amount_minor / Oak,900 / Elm,200"),
    ("aside_currency", 1, 1100, notes("Reporting currency", "USD")),
    ("struck_rows", 0, 1100, workbook(lambda sheet: setattr(sheet["B3"], "font", Font(strike=True)))),
    ("void_rows", 1, 900, "Client,Amount,Loan status / Oak,900,Live / Elm,200,Cancelled"),
    ("void_rows", 1, 1500, "Client,Amount,is_deleted / " + "Oak,1,0 / " * 1500 + "Elm,200,1"),
    ("void_rows", 0, 1100, "Client,Amount,is_current / Oak,900,Y / Elm,200,N"),
    ("periods", 1, 1100, "Client,Measure,Amount / Oak,Drawn,900 / Oak,Cap,2000 / Elm,Drawn,200 / Elm,Cap,500"),
    ("periods", 2, 1105, "Client,Book,Amount / Oak,IFRS,900 / Elm,IFRS,200 / Oak,Local,905 / Elm,Local,200"),
    ("joined_rows", 0, 2000, "Loan no,Client,Amount,Co-borrower / K1,Oak,900,Ann / K1,Oak,900,Bob / K2,Elm,200,"),
    ("pasted_twice", 0, 120, "Row,Client,Amount / 1,Oak,10 / 2,Elm,20 / 3,Ash,30 / 4,Oak,10 / 5,Elm,20 / 6,Ash,30"),
    (
        "liabilities",
        0,
        67,
        "Client,Amount,Product / Assets,, / Oak,10,loan / Elm,20,loan / Liabilities,, / Ash,37,loan",
    ),
    ("liabilities", 0, 67, "Client,Amount / Actif, / Oak,10 / Elm,20 / B. Passif, / Ash,37"),
    ("negative_book", 0, -15, "Client,Balance / Oak,-1 / Elm,(2) / Ash,3- / Yew,-4 / Fir,-5"),
    ("rounded_amount", 0, 123_457_000_000, "Client,Amount / Oak,1.23457E+11"),
    ("own_share", 0, 1100, "Client,Amount,Our share % / Oak,900,50% / Elm,200,100%"),
    ("decimal_mark", 1, 1237.375, "Client;Amount / Oak;1234.5 / Elm;1,5 / Ash;1.250 / Yew;0.125"),
    ("more_follows", 0, 1100, BOOK + " /  / Page 1 of 2"),
    ("more_follows", 0, 1100, BOOK + " / ORA-01555: snapshot too old"),
    ("more_follows", 0, 900, page("Oak", meta={"has_more": True})),
]


@pytest.mark.parametrize(("code", "answer", "total", "content"), ASKED, ids=[one[0] for one in ASKED])
def test_the_file_is_asked_about_and_the_answer_is_followed(desk, code, answer, total, content):
    assert answered(desk, content, answer, **IN_EUROS) == code
    assert sum(desk.amounts()) == total


@pytest.mark.parametrize(
    "content",
    [
        "Client,Amount,Status / Oak,900,Live / Elm,200,Watch / Ash,0,Cancelled",
        "Client,Amount,Measure / Oak,900,Loan / Elm,200,Grant",
        "Contract,Client,Amount,Part / K1,Oak,900,a / K1,Oak,200,b",
        "Client,Amount,Provision (kEUR) / Oak,900, / Elm,200,",
        "Client,Amount,Our share % / Oak,900,100% / Elm,200,",
        "Client,Amount / Oak,9E+2 / Elm,200 /  / Page 1 of 2 / Page 2 of 2",
        notes("Amounts in EUR"),
        page("Oak", has_more=False, next=None).replace(b"900", b"1100"),
    ],
    ids=range(8),
)
def test_a_file_that_only_looks_like_these_meets_no_question(shared_desk, content):
    shared_desk.load_euros(content)
    assert sum(shared_desk.amounts()) == 1100


def test_a_file_s_name_may_give_its_unit(desk):
    assert answered(desk, BOOK, 1, name="loans_USD_2026-03.csv", **IN_EUROS) == "aside_currency"
    assert desk.last.parts[0].currency == "USD"


def test_the_pages_of_an_export_load_together(desk):
    paths = [desk.folder / "1.json", desk.folder / "2.json"]
    for path, content in zip(paths, (page("Oak", next="/2"), page("Elm", next=None)), strict=True):
        path.write_bytes(content)
    load_files(desk.workspace, paths, LoadOptions(**IN_EUROS), user="ana")
    assert desk.amounts() == [900, 900]


def test_skipped_rows_are_counted_and_stay_out_next_month(desk):
    text = "Client,Amount,Entity / Oak,900,Paris / Elm,200, new york / Ash,5,"
    report = desk.load_euros(text, skip=["entity=New York"], date="2026-02-28")
    assert report.files[0].skipped["left out by --skip"].count == 1
    desk.load_euros(text)
    assert (desk.amounts(), desk.lines()) == ([900, 5], [2, 4])
    for other, fault in ((text.replace("Entity", "Unit"), "no column is headed 'entity'"), (text, "every row")):
        with pytest.raises(InputError, match=fault):
            desk.load_euros(other, skip=["entity=Paris", "entity="])


@pytest.mark.parametrize("header", ["Amount LCY", "Betrag in Hauswährung", "Encours CTV", "Amount functional currency"])
def test_converted_amounts_are_not_in_their_row_s_currency(shared_desk, header):
    shared_desk.load_euros(f"Client,Currency,{header} / Oak,USD,720 / Elm,EUR,200")
    assert shared_desk.select("currency") == [(None,), (None,)]


def test_a_section_may_have_a_scale_of_its_own(desk):
    desk.load_euros("Loans (EUR thousands) / Client,Amount / Oak,900 /  / Bonds (EUR millions) / Elm,0.2")
    assert desk.amounts() == [900_000, 200_000]


def test_a_count_above_the_table_is_checked(desk):
    desk.load_euros("Records: 3 / " + BOOK)
    assert [(one.code, one.expected, one.found) for one in desk.last.remarks] == [("control_rows", 3, 2)]


def clients(count):
    draw = random.Random(1)
    return "".join(f" / Client {number},{draw.uniform(1e4, 1e6):.2f}" for number in range(count))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Client,Amount / Fir,1100 /   Oak,900 /   Elm,200", [2]),
        ("Client,Amount / Fir Group,1100 / Oak,900 / Elm,200", [2]),
        ("Client,Product,Amount / Oak,loan,900 / Oak,bond,300 / Oak,NULL,1200 / Elm,loan,200 / Elm,,200", [4, 6]),
        ("Client,Amount / Fir,700123.45 / Oak,300100.40 / Elm,400023.05" + clients(300), [2]),
        ("Client,Amount / Fir,1100 / Oak,900 / Elm,200", []),
        ("Client,Amount" + clients(3000), []),
    ],
    ids=range(6),
)
def test_a_sum_under_a_name_is_doubted_where_chance_does_not_explain_it(shared_desk, text, lines):
    shared_desk.load_euros(text)
    assert sorted(one.line for one in shared_desk.last.remarks) == lines


def test_the_sums_of_a_large_file_are_asked_about(desk):
    text = "".join(f" / Desk {n},{3 * n + 3000} / Oak {n},{n + 1000} / Elm {n},{2 * n + 2000}" for n in range(3400))
    with pytest.raises(Unanswered, match="line 2: 'Desk 0' and other rows are the sums"):
        desk.load_euros("Client,Amount" + text)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("blank_parents", "Group,Name / Fir,Fir / ,Oak / ,Elm / Yew,Yew / ,Ash"),
        ("joined_aliases", "Name;Aliases / Oak;Oak Trading, Quercus"),
        ("possible_scale", "name,limit_k / Oak,900"),
    ],
)
def test_a_list_that_may_mean_more_than_its_cells_is_asked_about(desk, code, text):
    columns = {"limit": "limit_k"} if "limit_k" in text else {}
    assert answered(desk, text, 0, kind="counterparties", columns=columns) == code


def test_aliases_may_stand_one_a_line(desk):
    desk.load(b'name,aliases\nOak,"Quercus\nOak, Inc."\n', kind="counterparties")
    assert desk.select("aliases") == [("Quercus|Oak, Inc.",)]


@pytest.mark.parametrize(
    ("line", "rate"), [("2026-03-31,AED,0.25", 4), ("2026-03-31,KWD,2.5", 0.4), ("2099-03-31,JPY,0.005", 200)]
)
def test_a_rate_that_the_ecb_cannot_check_is_asked_about_if_it_looks_inverted(desk, line, rate):
    assert answered(desk, f"date,currency,rate / {line}", 1, kind="rates") == "odd_rate"
    assert float(desk.select("rate")[0][0]) == rate
