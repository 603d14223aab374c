"""A column that gives the amounts' sign, such as Dr/Cr."""

import re
from decimal import Decimal

from probant.intake.layout.columns import Columns, is_blank
from probant.intake.layout.landed import Landed
from probant.intake.questions import Answer, ask, question
from probant.model.folding import fold, plain

_PLUS = "+ 1 +1 d dr db deb debit debiteur s soll l long dare debe debito debet bij"
_MINUS = "- -1 c cr cred credit crediteur h haben short avere haber credito af"
# Sides of a deal, which may as well leave its value as it is.
_DEAL_PLUS = "b buy achat kauf asset assets actif aktiv aktiva receive receivable lend preteur"
_DEAL_MINUS = "sell vente verkauf liability liabilities passif passiv passiva pay payable borrow emprunteur"
_PAIRS = ({"d", "c"}, {"s", "h"}, {"d", "h"}, {"l", "s"}, {"b", "s"}, {"+", "-"}, {"1", "-1"}, {"+1", "-1"})
_HEADER = re.compile(
    r"(amount |balance |code )?(sign|signe|segno|signo|teken|vorzeichen|sens"
    r"|dr? ?cr?|cr? ?dr?|db ?cr|debit (or |ou )?credit|credit debit"
    r"|s ?h|soll haben|shkzg|d a|d h|dare avere|debe haber|long (or )?short|l s)"
    r"( (du |de l )?(indicator|ind|flag|code|kennzeichen|kz|solde|montant))?"
)
_ANOTHER_MEANING = re.compile(r"\b(rating|notation|grade|term|terme|tenor|maturity|duration|horizon)\b")
IS_NEGATIVE = r"regexp_matches(amount, '^[^0-9]*[-−(]|[-−]\s*$')"
_IS_NOT_ZERO = "regexp_matches(amount, '[1-9]')"


def find_sign(columns: Columns) -> None:
    """Known by its header and its values together. Either alone is asked about."""
    for index in columns.free if columns.is_open("sign") and "credit" not in columns.found else []:
        header = columns.headers[index]
        values = {_word(row.cell(index)) for row in columns.rows} - {"", _word(header)}
        is_headed = bool(_HEADER.fullmatch(fold(header))) or header.replace(" ", "") in ("+/-", "±")
        if is_headed and values <= {*_PLUS.split(), *_MINUS.split()}:
            columns.found["sign"] = index
            return
        if (is_headed and len(values) <= 4) or (_are_sides(values) and not _ANOTHER_MEANING.search(fold(header))):
            answers = columns.answer("sign", "sign", index), Answer("none", "--column", "sign=")
            shown = ", ".join(map(repr, list(dict.fromkeys(columns.values(index)))[:4]))
            columns.questions.append(
                question("sign_column", *answers, line=columns.header.line, header=header, values=shown)
            )
            return


def settle_signs(landed: Landed, is_named: bool) -> dict[str, Decimal]:
    """-1 for each cell of the sign column that turns its amount."""
    if (header := landed.columns.by_field().get("sign")) is None:
        return {}
    cells = landed.values("sign", _IS_NOT_ZERO)
    sides = _sides({cell: _word(landed.meant("sign", cell)) for cell in cells})
    for cell in [cell for cell, side in sides.items() if not side][:6]:
        answers = Answer("plus", "--map", f"sign:{cell}=+"), Answer("minus", "--map", f"sign:{cell}=-")
        ask("sign_code", *answers, line=cells[cell], header=header, cell=cell)
    minus = {cell for cell, side in sides.items() if side < 0}
    if not minus:
        return {}
    negative = set(landed.values("sign", f"{_IS_NOT_ZERO} and {IS_NEGATIVE}"))
    if negative == minus != set(cells) and minus.isdisjoint(
        landed.values("sign", f"{_IS_NOT_ZERO} and not {IS_NEGATIVE}")
    ):
        return {}  # The amounts already bear these signs.
    if not is_named and (negative or minus == set(cells)):
        columns = landed.columns
        answers = columns.answer("sign", "sign", columns.found["sign"]), Answer("none", "--column", "sign=")
        ask("signed_twice" if negative else "all_credits", *answers, line=cells[min(negative or minus)], header=header)
    return dict.fromkeys(sorted(minus), Decimal(-1))


def _sides(words: dict[str, str]) -> dict[str, int]:
    """0 where it is not known. S is Soll beside H, else short or sell. A blank is the side that is never written."""
    known = dict.fromkeys(f"{_PLUS} {_DEAL_PLUS}".split(), 1) | dict.fromkeys(f"{_MINUS} {_DEAL_MINUS}".split(), -1)
    seen = set(words.values())
    known["s"] = -1 if seen & {"l", "b"} else 1
    if not any(known.get(word) == 1 for word in seen):
        known[""] = 1
    return {cell: known.get(word, 0) for cell, word in words.items()}


def _are_sides(values: set[str]) -> bool:
    plus, minus = (values & set(words.split()) for words in (f"{_PLUS} {_DEAL_PLUS}", f"{_MINUS} {_DEAL_MINUS}"))
    are_words = values == plus | minus and all(len(value) > 1 and value.isalpha() for value in values)
    return values in _PAIRS or values in ({"dr"}, {"cr"}, {"debit"}, {"soll"}) or (are_words and bool(plus and minus))


def _word(cell: str) -> str:
    word = plain(cell).strip(" .").replace("−", "-")
    return "" if word != "-" and is_blank(word) else word
