"""The columns of a list that are not understood. One may be its parents or its limits under another name."""

import re
from collections import Counter

from probant.intake.layout import vocabulary
from probant.intake.layout.columns import is_blank, is_figure
from probant.intake.options import LoadOptions
from probant.intake.questions import Answer, confirm
from probant.intake.reference.entries import Entry, Finder, name_key
from probant.intake.reference.table import Listing
from probant.model.folding import LEGAL_FORMS
from probant.model.policy import Policy

_VALUES_JUDGED = 2000
_NO_AMOUNT = re.compile(
    r".*%|0[.,][0-9]+|0[0-9].*|\+.* .*|[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{2,4}|[A-Za-z]{1,2}[0-9]+[-+]?|[0-9][A-Za-z+-]"
)


def account_for_columns(
    listing: Listing, entries: list[Entry], finder: Finder, options: LoadOptions, policy: Policy
) -> None:
    """Each is asked about, or else kept as a field and reported. Naming `parent` or `limit` settles all of its kind."""
    _check_filled_down(listing, entries)
    _check_aliases(listing, entries)
    for index in listing.unused:
        header, label = listing.columns.headers[index], listing.columns.label(index)
        cells = [(entry, row.cell(index)) for entry, row in zip(entries, listing.rows, strict=True)]
        cells = [(entry, cell) for entry, cell in cells if not is_blank(cell)][:_VALUES_JUDGED]
        if not cells:
            continue
        is_described = _is_described(header, policy)
        if "parent" not in options.columns and (example := _another_name(cells, finder, is_described)):
            code, field = "list_names", "parent"
        elif listing.columns.is_open("parent") and (example := _a_shared_group(header, cells)):
            confirm("list_groups", label, line=listing.columns.header.line, example=example)
            continue
        elif "limit" not in options.columns and not is_described and (example := _an_amount(cells)):
            code, field = "list_amounts", "limit"
        else:
            continue
        answer = Answer(field, "--column", f"{field}={label}")
        confirm(code, label, answer, line=listing.columns.header.line, example=example)
    if listing.unused:
        kept = listing.columns.listed(listing.unused)
        listing.notes.append(f"Kept as fields of the list: {kept}. To ask about one, declare it in the policy.")


def _check_filled_down(listing: Listing, entries: list[Entry]) -> None:
    """A pivot table has the group on the left, and writes it on its first member alone."""
    found, parents = listing.columns.found, [entry.cells["parent"] for entry in entries]
    named = list(filter(None, parents))
    if parents[0] and found["parent"] < found["name"] and len(set(named)) == len(named) < len(parents):
        heads = {entry.parent for entry in entries}
        for entry, row in zip(entries, listing.rows, strict=False):
            if not entry.cells["parent"] and entry not in heads:
                confirm(
                    "blank_parents",
                    "",
                    line=row.line,
                    name=entry.cells["name"],
                    header=listing.columns.title_of("parent"),
                )
                return


def _check_aliases(listing: Listing, entries: list[Entry]) -> None:
    """In "Oak, Inc." a comma parts nothing, nor where some cell uses a bar or a semicolon."""
    if any(entry.aliases[1:] for entry in entries):
        return
    for entry, row in zip(entries, listing.rows, strict=False):
        pieces = re.split(", ?| / ", entry.cells["aliases"])
        if any(name_key(piece) not in ("", *LEGAL_FORMS) for piece in pieces[1:]) and "," not in entry.cells["name"]:
            confirm("joined_aliases", "", line=row.line, cell=entry.cells["aliases"])
            return


def _is_described(header: str, policy: Policy) -> bool:
    """Whether the header says that its numbers are a code, a grade or the like."""
    if vocabulary.score("other.limit_word", header):
        return False
    field = policy.all_fields.get(header)
    terms = ("other.identifier", "other.weight", "other.trait", "other.scale")
    return bool(field and field.type != "money") or any(vocabulary.score(term, header) for term in terms)


def _another_name(cells: list[tuple[Entry, str]], finder: Finder, is_described: bool) -> str | None:
    """A short name or an ultimate parent tells nothing new, as it stays within the group that `parent` gives."""
    named = [(entry, cell, found) for entry, cell in cells if (found := finder.named(cell))]
    if len(named) < len(cells) / 2 or (is_described and all(len(cell) < 3 for _, cell in cells)):
        return None
    return next((cell for entry, cell, found in named if entry.top and found[0].top is not entry.top), None)


def _a_shared_group(header: str, cells: list[tuple[Entry, str]]) -> str | None:
    """A group's code, as under "Group ID", names no parent. Passed over, it would leave the group's members apart."""
    ((cell, bearers),) = Counter(cell for _, cell in cells).most_common(1)
    return cell if bearers > 1 and vocabulary.score("other.group_code", header) else None


def _an_amount(cells: list[tuple[Entry, str]]) -> str | None:
    amounts = [cell for _, cell in cells if is_figure(cell) and not _NO_AMOUNT.fullmatch(cell)]
    is_a_flag = set(amounts) <= {"0", "1"}
    return amounts[0] if len(amounts) >= len(cells) / 2 and not is_a_flag else None
