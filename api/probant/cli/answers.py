"""An answer, or quoted passages, on a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import click

from probant.cli.printing import grouped, inert, print_table, say
from probant.engine.analysis_table import Table
from probant.engine.limits.wording import rule_name
from probant.engine.quantities import quantity, range_cell
from probant.language.words import words_in
from probant.model.answer import Answer, Figure
from probant.model.passage import Passage

_COLOURS = {"breach": "red", "undetermined": "yellow", "within": "green"}
_LIMITS_PRINTED = 20
_FRENCH = {
    "Figure": "Mesure",
    "Subject": "Sujet",
    "Value": "Valeur",
    "Unit": "Unité",
    "Range": "Fourchette",
    "Net": "Net",
    "Limit": "Limite",
    "Verdict": "Verdict",
    "Rule": "Règle",
    "Line": "Ligne",
    "Date": "Date",
    "Use": "Utilisation",
    "Headroom": "Marge",
    "near": "en alerte",
    "approved": "autorisé",
    "awaiting": "en attente d'accord",
    "outgrown": "au-delà de l'accord",
    "expired": "accord échu",
    "{} more are clear. --json gives them.": "{} autres sont sans alerte. --json les donne.",
    "breach": "dépassement",
    "undetermined": "indéterminé",
    "within": "respectée",
    "{} to {}": "{} à {}",
    "{} or more": "{} ou plus",
    "{} or less": "{} ou moins",
    "unbounded": "sans borne",
    "Warning: {}": "Attention : {}",
    "Refused ({})": "Refus ({})",
    "Did you mean:": "Vouliez-vous dire :",
    "You could ask:": "Vous pouvez demander :",
    "The list stops here; there are more.": "La liste s'arrête ici ; il y en a d'autres.",
    "For every line:": "Pour toutes les lignes :",
    "Answer {}": "Réponse {}",
    "release {}": "version {}",
}
# fmt: off
_FRENCH_CODES = _FRENCH | {
    "exposure": "exposition", "amount": "montant", "count": "nombre", "change": "variation", "bridge": "étape",
    "headroom": "marge", "crr_headroom": "marge CRR", "group_headroom": "marge du groupe",
    "age_days": "âge", "stale_share": "part périmée",
    "top_share": "part des premières", "reason": "motif", "rows_loaded": "chargées", "rows_kept": "retenues",
    "rows_rejected": "rejetées", "rows_duplicate": "doublons", "new": "entrées", "gone": "sorties",
    "amount_moved": "montants", "exchange_rate": "change", "counterparty": "contrepartie", "group": "groupe",
    "ledger": "comptabilité", "book": "portefeuille", "unexplained": "inexpliqué",
    "rows": "lignes", "days": "jours",
}
# fmt: on


def print_answer(answer: Answer) -> None:
    language = answer.language
    if answer.refusal:
        say(_words("Refused ({})", language, answer.refusal.code), fg="yellow", bold=True)
    if answer.reading:
        _paragraph(answer.reading, bold=True)
    has_table = bool(answer.headings and answer.headings.keys and answer.figures)
    for line in answer.text.splitlines()[
        : 1 if answer.passages or (has_table and answer.text == answer.statement) else None
    ]:
        _paragraph(line)
    if answer.passages:
        say()
        print_passages(answer.passages)
    if has_table:
        _print_analysis(answer)
    elif any(figure.rule for figure in answer.figures):
        _print_limits(answer)
    elif answer.figures and not answer.headings:
        say()
        _print_figures(answer.figures, language)
    if answer.truncated:
        hint = f" probant export answer {answer.id}" if has_table else ""
        say(f"  {_words('For every line:' if has_table else 'The list stops here; there are more.', language)}{hint}")
    say()
    for warning in answer.warnings:
        _paragraph(_words("Warning: {}", language, warning.text), fg="yellow")
    if answer.refusal and answer.refusal.choices:
        say(_words("Did you mean:" if answer.refusal.code == "ambiguous" else "You could ask:", language))
        for number, choice in enumerate(answer.refusal.choices, 1):
            say(f"  {number}. {choice.reading}")
    elif answer.refusal and answer.refusal.suggestions:
        say(_words("You could ask:", language))
        for suggestion in answer.refusal.suggestions:
            say(f"  {suggestion}")
    release = f", {_words('release {}', language, answer.release)}" if answer.release else ""
    say(_words("Answer {}", language, answer.id) + release, dim=True)


def print_passages(passages: Sequence[Passage]) -> None:
    width = min(shutil.get_terminal_size().columns, 110)
    for passage in passages:
        click.secho(inert(passage.citation), bold=True, nl=False)
        say(f"  [{passage.section_id}]", dim=True)
        for paragraph in passage.text.split("\n\n"):
            click.echo(textwrap.fill(inert(paragraph), width, initial_indent="  | ", subsequent_indent="  | "))
        click.echo()


def _print_analysis(answer: Answer) -> None:
    words = words_in(answer.language)
    table, parts = Table(answer, words), ("range", "actual", "covered")
    headers = [*table.key_headings]
    for name in table.measure_headings:
        headers += [name, *(words.say(f"table.{part}") for part in parts)]
    rows = [
        [*labels, *(getattr(cell, part) if cell else "" for cell in cells for part in ("value", *parts))]
        for labels, cells in table.lines
    ]
    say()
    print_table(headers, rows, right=range(len(table.key_headings), len(headers)))
    for sentence in answer.headings.definitions if answer.headings else ():
        _paragraph(sentence, dim=True)


def _print_limits(answer: Answer) -> None:
    """Of a long list, the lines that need watching and the next few."""
    words, language = words_in(answer.language), answer.language
    is_history = any("date" in (one.keys or {}) for one in answer.figures)
    shown = [
        one
        for rank, one in enumerate(answer.figures)
        if rank < _LIMITS_PRINTED or is_history or one.status != "within" or one.early_warning
    ]

    def row(figure: Figure) -> tuple[str | None, ...]:
        def said(number: Decimal | None) -> str:
            return "" if number is None or figure.fault else quantity(words, number, figure.unit)

        is_exact = figure.low == figure.high == figure.value or figure.fault
        marks = [figure.status, "near" if figure.early_warning else None, figure.excess and figure.excess.state]
        return (
            *(rule_name(words, figure.rule) or _code(figure.name, language), figure.label or figure.subject),
            *((figure.keys or {}).get("date"), said(figure.value)),
            "" if is_exact else range_cell(words, said, figure.low, figure.high),
            ("≥ " if figure.bound == "min" else "") + said(figure.limit),
            "" if figure.utilisation is None or figure.name != "limit" else words.percent(figure.utilisation),
            ", ".join(_words(one, language) for one in marks if one),
        )

    value = "Value" if shown[0].name == "limit" else "Headroom"
    headers = [_words(one, language) for one in ("Rule", "Line", "Date", value, "Range", "Limit", "Use", "Verdict")]
    say()
    print_table(headers, list(map(row, shown)), {3, 4, 5, 6}, [_COLOURS.get(one.status or "") for one in shown])
    if len(shown) < len(answer.figures):
        say(f"  {_words('{} more are clear. --json gives them.', language, str(len(answer.figures) - len(shown)))}")


def _print_figures(figures: list[Figure], language: str) -> None:
    headers = ("Figure", "Subject", "Value", "Unit", "Range", "Net", "Limit", "Verdict")
    is_one_kind = len({figure.name for figure in figures}) == 1 and all(figure.subject for figure in figures)
    rows = [
        (
            None if is_one_kind else _code(figure.name, language),
            _code(figure.subject, language)
            if figure.subject and figure.name in ("count", "bridge")
            else figure.subject,
            grouped(figure.value, language),
            _code(figure.unit, language),
            _range(figure, language),
            grouped(figure.net, language),
            grouped(figure.limit, language),
            _words(figure.status, language) if figure.status else None,
        )
        for figure in figures
    ]
    colours = [_COLOURS.get(figure.status or "") for figure in figures]
    print_table([_words(header, language) for header in headers], rows, right={2, 4, 5, 6}, colours=colours)


def _range(figure: Figure, language: str) -> str:
    """Blank where the figure has no range, or where no row is in doubt."""
    if not {"low", "high"} & figure.model_fields_set or figure.low == figure.high == figure.value:
        return ""
    low, high = grouped(figure.low, language), grouped(figure.high, language)
    if low and high:
        return _words("{} to {}", language, low, high)
    return _words("{} or more" if low else "{} or less" if high else "unbounded", language, low or high)


def _words(english: str, language: str, *values: str) -> str:
    return (_FRENCH[english] if language == "fr" else english).format(*values)


def _code(code: str, language: str) -> str:
    return _FRENCH_CODES.get(code, code) if language == "fr" else code


def _paragraph(text: str, **style: Any) -> None:
    width = min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else sys.maxsize
    for line in textwrap.wrap(inert(text), width, break_long_words=False, break_on_hyphens=False) or [""]:
        say(line, **style)
