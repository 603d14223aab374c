"""The currency of a table's amounts: which column gives it, and what rows that name none are in."""

import statistics
from collections import defaultdict
from decimal import Decimal

from probant.book.macros import render
from probant.intake.formats.grid import Record
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import Columns, is_figure
from probant.intake.layout.landed import Landed
from probant.intake.layout.titles import title_units
from probant.intake.layout.units import Unit, currency_code, header_unit, is_dollar, may_be_cents, unit_alone
from probant.intake.layout.values import read_amounts
from probant.intake.options import LoadOptions
from probant.intake.questions import Answer, ask, confirm
from probant.model.folding import fold

_TYPED = Answer("typed", "--currency", typed="CODE")


def find_currency(columns: Columns) -> None:
    """Only a column that gives the currency of the amount itself."""
    header = columns.title_of("amount")
    fitting = columns.ranked("exposures.currency")
    if vocabulary.score("other.converted", header):
        fitting = columns.ranked("exposures.base_currency")
    elif vocabulary.score("other.unconverted", header):
        fitting = columns.ranked("exposures.local_currency") or fitting
    if columns.is_open("currency"):
        columns.take_best("currency", {n: score for n, score in fitting.items() if _may_be_the_amounts(columns, n)})


def default_currency(
    landed: Landed, around: list[list[Record]], given: LoadOptions, remembered: LoadOptions
) -> str | None:
    """The currency of rows that name none. The amount's header counts as naming one."""
    columns = landed.columns
    header, chosen = header_unit(columns.title_of("amount")), given.currency or remembered.currency
    titles = next((units for lines in around if (units := [one for one in title_units(lines) if one.currency])), [])
    titled = sorted({unit.currency for unit in titles if unit.currency})
    if "currency" in columns.constants or (given.currency and "currency" in columns.absent):
        return given.currency
    if header.currency:
        headed = next(filter(is_dollar, (chosen, *titled, "USD"))) if header.is_bare_dollar else header.currency
        _check_header_agrees(columns, headed or "")
        return headed
    if chosen in titled or (titles and is_dollar(chosen) and all(unit.is_bare_dollar for unit in titles)):
        titled = [chosen or ""]
    if len(titled) > 1 and not given.currency:
        ask("several_currencies", *(Answer("code", "--currency", one, code=one) for one in titled))
    elif titled and "currency" in columns.found:
        _check_column_agrees(columns, titled[0], "currency" in given.columns)
        return given.currency or titled[0]
    elif titled and given.currency not in (None, titled[0]):
        mine = Answer("given", "--column", "currency=")
        confirm("title_currency", titled[0], mine, given=given.currency)
    found = titled[0] if titled else chosen
    if not _check_other_columns(columns, found, is_stated=bool(titled)) and not found:
        _check_rows_name_one(landed)
    return found


def check_asides(columns: Columns, asides: list[Record], currency: str | None) -> None:
    """Ask if a note gives another currency than the one that rows would get from outside their table."""
    if not currency or "currency" in columns.by_field() or header_unit(columns.title_of("amount")).currency:
        return
    named = {unit.currency: one for one in asides for unit in title_units([one]) if not unit.is_bare_dollar}
    for code in [code for code in named if code and currency not in named][:1]:
        other = Answer("code", "--currency", code, code=code)
        confirm("aside_currency", code, other, text=" ".join(named[code].filled)[:120], currency=currency)


def units_of_cells(landed: Landed) -> dict[str, Unit]:
    """The cells of the currency column that stand for another: a source's own codes, GBp, kEUR."""
    cells = landed.values("currency") if "currency" in landed.columns.by_field() else {}
    units = {cell: unit_alone(landed.meant("currency", cell)) for cell in cells}
    for cell in cells:
        if may_be_cents(typed := landed.meant("currency", cell).strip()):
            whole = Answer("whole", "--map", f"currency:{typed}={typed.upper()}")
            confirm("cents", typed, whole, line=cells[cell], code=typed.upper())
            units[cell] = Unit(typed.upper(), Decimal("0.01"))
    return {
        cell: unit
        for cell, unit in units.items()
        if unit and unit.currency and (unit.scale or landed.meant("currency", cell) != cell)
    }


def _check_header_agrees(columns: Columns, headed: str) -> None:
    """ "Amount EUR" beside a currency column that holds USD: the amounts were converted, or the header is a habit."""
    if not columns.is_open("currency") or _shows_a_conversion(columns):
        return
    for index in columns.ranked("exposures.currency").keys() - columns.ranked("exposures.local_currency").keys():
        if others := sorted(_codes(columns, index) - {headed}):
            answers = Answer("header", "--column", "currency="), columns.answer("rows", "currency", index)
            facts = {"amount": columns.title_of("amount"), "headed": headed, "header": columns.headers[index]}
            ask("currency_or_header", *answers, line=columns.header.line, others=", ".join(others[:5]), **facts)


def _shows_a_conversion(columns: Columns) -> bool:
    """By the amount's header, an exchange rate, weights, or another amount that is not headed in that currency."""
    header = columns.title_of("amount")
    twins = [
        index
        for index in {*columns.ranked("exposures.amount"), *columns.ranked("other.unconverted")}
        if header_unit(columns.headers[index]).currency != header_unit(header).currency
    ]
    figures = (*twins, *columns.ranked("other.exchange_rate"), *columns.ranked("other.weight"))
    says_so = vocabulary.score("other.converted", header) or vocabulary.score("other.valuation", header)
    return bool(says_so) or any(map(columns.share_of_figures, figures))


def _check_column_agrees(columns: Columns, titled: str, is_named: bool) -> None:
    index = columns.found["currency"]
    if not is_named and (others := sorted(_codes(columns, index) - {titled})):
        answers = (
            Answer("title", "--column", "currency=", "--currency", titled),
            columns.answer("rows", "currency", index),
        )
        facts = {"titled": titled, "header": columns.headers[index], "others": ", ".join(others[:5])}
        ask("currency_or_title", *answers, line=columns.header.line, **facts)


def _check_other_columns(columns: Columns, default: str | None, is_stated: bool) -> bool:
    """Ask about a column that holds currencies under a header that does not say whose they are."""
    if not columns.is_open("currency") or vocabulary.score("other.converted", columns.title_of("amount")):
        return False
    if is_stated and columns.ranked("exposures.local_currency"):
        return False
    for index in [*columns.free, *filter(None, [columns.found.get("unit")])]:
        values, codes = columns.values(index), _codes(columns, index)
        is_full = sum(not value.istitle() and bool(_code(value)) for value in values[:20]) > 0.8 * len(values[:20])
        if is_full and codes - {default} and _may_be_the_amounts(columns, index):
            if vocabulary.score("other.not_currencies", columns.headers[index]):
                continue
            same = Answer(
                "one", "--column", "currency=", "--currency", *filter(None, [default]), typed="" if default else "CODE"
            )
            facts = {"header": columns.headers[index], "codes": ", ".join(sorted(codes)[:5])}
            ask("currency_column", columns.answer("rows", "currency", index), same, line=columns.header.line, **facts)
            return True
    return False


def _check_rows_name_one(landed: Landed) -> None:
    columns, amount = landed.columns, f"coalesce(amount, {landed.cell('credit')})"
    if landed.select(f"select 1 from {landed.rows} where currency is not null limit 1"):
        return
    symbols = landed.select(f"select distinct {render('amount_symbol', amount)} from (from {landed.rows} limit 20000)")
    if not any(symbol and currency_code(symbol) for (symbol,) in symbols):
        unused = [columns.answer("rows", "currency", index) for index in columns.ranked("exposures.currency")]
        ask("no_currency", _TYPED, *unused[:1], line=columns.header.line, header=columns.title_of("amount"))


def _code(cell: str) -> str | None:
    return currency_code(cell) or ((unit_alone(cell) or Unit()).currency if len(cell) < 16 else None)


def _codes(columns: Columns, index: int) -> set[str]:
    return {code for value in set(columns.values(index)) if (code := _code(value))}


def _may_be_the_amounts(columns: Columns, index: int) -> bool:
    codes, unit = _codes(columns, index), header_unit(columns.title_of("amount"))
    if unit.currency:
        return bool(codes) and unit.is_bare_dollar and all(map(is_dollar, codes))
    return len(codes) < 2 or not (_has_a_local_twin(columns) or _weights_show_one_currency(columns, index))


def _has_a_local_twin(columns: Columns) -> bool:
    """Beside "Market value local", a "Market value" that differs from it was converted."""
    amount = columns.found["amount"]
    if vocabulary.score("other.unconverted", columns.headers[amount]):
        return False
    words = set(fold(columns.headers[amount]).split())
    twins = [
        index for index in columns.ranked("other.unconverted") if words < set(fold(columns.headers[index]).split())
    ]
    return any(columns.share_of_figures(one) > 0.5 and columns.values(one) != columns.values(amount) for one in twins)


def _weights_show_one_currency(columns: Columns, currency: int) -> bool:
    """Amounts that keep one ratio to their weights, whatever the row's currency, were all converted."""
    for weight in columns.ranked("other.weight"):
        rows = [row for row in columns.rows if currency_code(row.cell(currency)) and is_figure(row.cell(weight))]
        amounts = read_amounts([row.cell(columns.found["amount"]) for row in rows])
        shares = read_amounts([row.cell(weight).strip("% ").replace(",", ".") for row in rows], ".")
        ratios = defaultdict(list)
        for row, amount, share in zip(rows, amounts, shares, strict=True):
            if amount and share:
                ratios[currency_code(row.cell(currency))].append(amount / share)
        medians = [float(statistics.median(found)) for found in ratios.values()]
        usual = statistics.median(medians) if len(medians) > 1 else 0
        if usual and sum(abs(one / usual - 1) < 0.02 for one in medians) > 0.6 * len(medians):
            return True
    return False
