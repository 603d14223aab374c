import io
import re
import zipfile
from datetime import date, datetime
from decimal import Decimal

import pytest
import xlsxwriter
import xlwt

from probant.intake.deliveries.originals import raw_line
from probant.model.errors import InputError

HEADER = ["counterparty", "amount"]
ERROR, FORMULA = object(), object()


def xlsx(*sheets, hidden=(), merged=(), **options):
    """A sheet is its rows, or {line: row}. A cell is a value, (value, number format), ERROR or FORMULA."""
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True, **options}) as book:
        for name, rows in zip("ABC", sheets, strict=False):
            sheet = book.add_worksheet(name)
            sheet.hidden = int(name in hidden)
            for top, bottom, column in merged:
                sheet.merge_range(top, column, bottom, column, "")
            for place, value, code in cells(rows):
                if value in (ERROR, FORMULA):
                    sheet.write_formula(*place, "=A1", None, "#REF!" if value is ERROR else 0)
                else:
                    sheet.write(*place, value, book.add_format({"num_format": code}))
    return out.getvalue()


def xls(rows, merged=(), date_1904=False):
    book = xlwt.Workbook()
    book.dates_1904 = date_1904
    sheet = book.add_sheet("A", cell_overwrite_ok=True)
    for top, bottom, column in merged:
        sheet.merge(top, bottom, column, column)
    for (row, column), value, code in cells(rows):
        if value is FORMULA:
            sheet.write(row, column, xlwt.Formula("A1"))
        elif value is ERROR:
            sheet.row(row).set_cell_error(column, "#REF!")
        else:
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    book.save(out := io.BytesIO())
    return out.getvalue()


def cells(rows):
    for line, row in rows.items() if isinstance(rows, dict) else enumerate(rows, 1):
        for column, cell in enumerate(row):
            if cell is not None:
                yield (line - 1, column), *(cell if isinstance(cell, tuple) else (cell, "General"))


def ods(*rows, styles=""):
    names = {name: name for name in ("office", "table", "text", "style")} | {"number": "datastyle"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{one}:1.0"' for key, one in names.items())
    body = "".join(one if one.startswith("<table:table-row") else row(one) for one in (words(*HEADER), *rows))
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        table = f'<table:table table:name="A">{body}</table:table>'
        archive.writestr("content.xml", f"<office:document-content {spaces}>{styles}{table}</office:document-content>")
    return out.getvalue()


def row(content, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{content}</table:table-row>'


def cell(attributes, text=""):
    return f"<table:table-cell {attributes}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


def words(*texts):
    return "".join(cell('office:value-type="string"', text) for text in texts)


def number(value, more=""):
    return cell(f'office:value="{value}" {more}')


FAR = {
    "xlsx": (xlsx({1: HEADER, 2: ["Oak", 5], 1_000_001: ["Elm", 7, *[None] * 96, "x"]}), 1_000_001),
    "xls": (xls({1: HEADER, 2: ["Oak", 5], 65_536: ["Elm", 7, *[None] * 253, "x"]}), 65_536),
    "ods": (
        ods(
            words("Oak") + number(5),
            row(cell('table:number-columns-repeated="16384"'), 999_998),
            words("Elm") + number(7) + cell('table:number-columns-repeated="1900"') + words("x"),
        ),
        1_000_001,
    ),
}


@pytest.mark.parametrize("kind", FAR)
def test_a_far_cell_is_read_on_its_line(desk, kind):
    content, line = FAR[kind]
    desk.load_euros(content)
    assert (desk.amounts(), desk.lines()) == ([5, 7], [2, line])


def test_a_repeated_row_counts_each_time(desk):
    desk.load_euros(ods(row(words("Oak<text:s/>SA") + number(5), 3)))
    assert desk.select("line, counterparty") == [(2, "Oak SA"), (3, "Oak SA"), (4, "Oak SA")]


ERRORS = [HEADER, ["Oak", 5], [ERROR, ERROR], ["Elm", ERROR]]
FAILED = cell('table:formula="of:=A1" office:value="0"', "#REF!")


@pytest.mark.parametrize(
    "content",
    [
        xlsx(ERRORS),
        xls(ERRORS),
        ods(words("Oak") + number(5), FAILED * 2, words("Elm") + FAILED),
        "counterparty,amount / Oak,5 / #REF!,#REF! / Elm,#REF!",
    ],
    ids=["xlsx", "xls", "ods", "csv"],
)
def test_an_error_cell_lands_as_its_text(desk, content):
    desk.load_euros(content)
    assert desk.select("counterparty, amount") == [("Oak", "5"), ("#REF!", "#REF!"), ("Elm", "#REF!")]


@pytest.mark.parametrize(
    ("kind", "content", "place"),
    [
        ("counterparties", xlsx([["name", "parent"], ["Oak"], ["Elm", ERROR]]), "line 3 .* column 'parent'"),
        ("counterparties", xls([["name", "sector"], [ERROR]]), "line 2 .* column 'name'"),
        ("counterparties", xlsx([["name", "limit"], ["Oak", FORMULA]]), "line 2 .* column 'limit'"),
        ("counterparties", xls([["name", "parent"], ["Oak"], ["Elm", FORMULA]]), "line 3 .* column 'parent'"),
        ("rates", "date,USD,GBP / 2026-03-31,1.15,#N/A", "line 2 has the error #N/A"),
    ],
    ids=range(5),
)
def test_an_error_cell_turns_reference_data_away_with_its_place(desk, kind, content, place):
    with pytest.raises(InputError, match=place):
        desk.load(content, kind=kind)


def test_a_list_s_limits_take_the_scale_of_their_format_and_their_total_is_no_counterparty(desk):
    limits = [[name, (limit, '0" M€"')] for name, limit in (("Oak", 2), ("Elm", 3), ("Total", 5))]
    desk.load(xlsx([["name", "limit"], *limits]), kind="counterparties")
    assert desk.select("name, own_limit") == [("Oak", 2_000_000), ("Elm", 3_000_000)]


def edited(content, old, new, member="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(out := io.BytesIO(), "w") as target:
        assert old in source.read(member)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if name == member else source.read(name))
    return out.getvalue()


COMPUTED = xlsx([HEADER, ["Oak", 5], ["Elm", FORMULA]])
SAVED_BY_EXCEL = edited(COMPUTED, b' fullCalcOnLoad="1"', b"", "xl/workbook.xml")
FORMULAS = {
    "a stand-in zero": (COMPUTED, "#UNCALCULATED!"),
    "no value": (edited(SAVED_BY_EXCEL, b"</f><v>0</v>", b"</f><v/>"), "#UNCALCULATED!"),
    "ods": (ods(words("Oak") + number(5), words("Elm") + cell('table:formula="of:=B2"')), "#UNCALCULATED!"),
    "a true zero": (SAVED_BY_EXCEL, "0"),
    "a value": (edited(COMPUTED, b"</f><v>0</v>", b"</f><v>180</v>"), "180"),
    "empty text": (edited(COMPUTED, b"><f>A1</f><v>0</v>", b' t="str"><f>A1</f><v></v>'), None),
}


@pytest.mark.parametrize("case", FORMULAS)
def test_a_formula_gives_only_a_value_that_was_calculated(desk, case):
    content, amount = FORMULAS[case]
    desk.load_euros(content)
    assert desk.select("amount") == [("5",), (amount,)]


@pytest.mark.parametrize("write", [xlsx, xls])
def test_a_number_takes_the_unit_of_its_format(desk, write):
    shown = {
        "#,##0.00 [$€-40C]": "4 EUR",
        "_-[$£-809]* #,##0_-;-[$£-809]* #,##0_-": "4 GBP",
        "[$JPY] 0": "4 JPY",
        '0" CHF"': "4 CHF",
        '"$"0': "4 $",
        "[$$-1009]0": "4 CAD",
        "[$¥-804]0": "4 CNY",
        "0.0%": "400%",
        "[Red]0.00E+00": "4",
        '0" net"': "4",
    }
    desk.load_euros(write([HEADER, *(["Oak", (4, code)] for code in shown)]))
    assert desk.select("amount") == [(text,) for text in shown.values()]


@pytest.mark.parametrize(
    "rows",
    [
        [["counterparty", "amount (EUR)"], ["Oak", (4, '"$"0')]],
        [[*HEADER, "currency"], ["Oak", (4, '"$"0'), "EUR"]],
    ],
    ids=["header", "column"],
)
def test_a_format_that_contradicts_the_stated_currency_is_asked_about(desk, rows):
    with pytest.raises(InputError, match="formatted as USD, but their currency is given as EUR"):
        desk.load_euros(xlsx(rows))
    desk.load_euros(xlsx(rows), accept=["plain-numbers"])
    assert desk.select("amount") == [("4",)]


def styled(name, content):
    data = f'<number:number-style style:name="N{name}">{content}</number:number-style>'
    return f'{data}<style:style style:name="{name}" style:data-style-name="N{name}"/>'


def test_an_opendocument_cell_has_its_own_currency(desk):
    rows = words("Oak") + number(4, 'office:currency="JPY"'), words("Elm") + number(5, 'table:style-name="c"')
    desk.load_euros(ods(*rows, styles=styled("c", "<number:number/><number:text> CHF</number:text>")))
    assert desk.select("amount") == [("4 JPY",), ("5 CHF",)]


SCALED = {
    "xlsx": (xlsx([HEADER, ["Oak", (4, '0" k€"')]]), 4000),
    "xls": (xls([HEADER, ["Oak", (4, '0.0" M"')]]), 4_000_000),
    "only shown in thousands": (xls([HEADER, ["Oak", (4000, '0," k€"')]]), 4000),
    "in the header too": (xlsx([["counterparty", "amount (k€)"], ["Oak", (4, '0" k€"')]]), 4000),
    "ods": (
        ods(
            words("Oak") + number(4000, 'table:style-name="c"'),
            styles=styled("c", '<number:number number:display-factor="1000"/><number:text> M€</number:text>'),
        ),
        4_000_000,
    ),
}


@pytest.mark.parametrize("case", SCALED)
def test_a_format_gives_its_scale_once(desk, case):
    content, amount = SCALED[case]
    desk.load_euros(content)
    assert desk.amounts() == [amount]


def test_formats_of_two_scales_are_asked_about_however_far_apart(desk):
    content = xlsx([HEADER, *[["Oak", 4]] * 1200, ["Elm", (5, '0" k€"')]])
    with pytest.raises(InputError, match="--scale 1000"):
        desk.load_euros(content)
    desk.load_euros(content, scale=1)
    assert sum(desk.amounts()) == 4805


@pytest.mark.parametrize("write", [xlsx, xls])
def test_dates_from_1904_and_merged_cells(desk, write):
    day = (datetime(2026, 3, 31), "dd/mm/yyyy")
    rows = [[*HEADER, "as_of"], ["Oak", 1.125, day], [None, 7]]
    desk.load(write(rows, merged=[(1, 2, 0), (1, 2, 2)], date_1904=True), currency="EUR")
    assert desk.select("counterparty, as_of") == [("Oak", "2026-03-31")] * 2
    assert (desk.last.date, desk.amounts()) == (date(2026, 3, 31), [Decimal("1.125"), 7])
    with pytest.raises(InputError, match="line 2 is a bare number"):
        desk.load(write([rows[0], ["Oak", 1, 44650]], date_1904=True), currency="EUR")


def test_a_strict_workbook_is_read(desk):
    source = zipfile.ZipFile(io.BytesIO(xlsx([HEADER, ["Oak", 5]])))
    usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    with zipfile.ZipFile(out := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(usual, rb"purl.oclc.org/ooxml/\1", source.read(name)))
    desk.load_euros(out.getvalue())
    assert desk.amounts() == [5]


def test_an_odd_colour_does_not_stop_a_workbook(desk):
    desk.load_euros(edited(xlsx([HEADER, ["Oak", 5]]), b'<color theme="1"/>', b'<color rgb="red"/>', "xl/styles.xml"))
    assert desk.amounts() == [5]


FIRST = [["Amounts in thousands"], [*HEADER, "currency"], ["Oak", 6, "EUR"], ["Elm", 1, "EUR"]]
MORE = [["Oak", 3, "EUR"], ["Ash", 2, "EUR"]]


@pytest.mark.parametrize(
    ("second", "option", "sheets"), [(MORE, "--sheet A --sheet B", ["A", "B"]), ([FIRST[1], *MORE], "'*'", ["*"])]
)
def test_a_table_that_goes_on_is_asked_about_and_keeps_its_scale(desk, second, option, sheets):
    with pytest.raises(InputError, match=re.escape(option)):
        desk.load_euros(xlsx(FIRST, second))
    desk.load_euros(xlsx(FIRST, second), sheets=sheets)
    assert desk.amounts() == [6000, 1000, 3000, 2000]
    assert raw_line(desk.workspace, desk.last, 2, desk.lines()[-1]) == "Ash | 2 | EUR"


@pytest.mark.parametrize(
    "content",
    [xlsx(FIRST, FIRST, hidden="B"), xlsx(FIRST, [["Who", "How much", "In"], *MORE])],
    ids=["hidden", "words"],
)
def test_no_sheet_that_may_hold_rows_is_passed_over(desk, content):
    with pytest.raises(InputError, match="may hold the rows: 'A', 'B'"):
        desk.load_euros(content)


def test_notes_and_a_summary_raise_no_question(desk):
    desk.load_euros(xlsx(FIRST, [["Prepared by", "Risk"], ["Checked by", "Finance"]], [["Loans", 7], ["Bonds", 0]]))
    assert desk.amounts() == [6000, 1000]


def test_a_remembered_sheet_does_not_hide_a_new_one(desk):
    desk.load_euros(xlsx(FIRST, FIRST), sheets=["A"], date="2026-01-31")
    desk.load_euros(xlsx(FIRST, FIRST), date="2026-02-28")
    with pytest.raises(InputError, match="'A', 'C'"):
        desk.load_euros(xlsx(FIRST, FIRST, FIRST))
