"""Which column holds which field. Where two fit equally well, the user is asked."""

import difflib
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass, field

from probant.intake.formats.grid import Record
from probant.intake.layout import vocabulary
from probant.intake.options import LoadOptions
from probant.intake.questions import Answer, Question, Unanswered, question
from probant.model.errors import InputError
from probant.model.fields import Fields, built_in_fields
from probant.model.folding import fold

# Roughly an amount, to tell kinds of columns and lines apart. Only the macros say what it is worth.
FIGURE = r"^[^0-9:/]{0,5}[0-9０-９][^a-zA-Z:/\-]*([eE][-+]?[0-9]+)?[^0-9:/]{0,10}$"
_FIGURE = re.compile(FIGURE)
SET = "--set "  # Opens the header of a column that --set stands for.
_MOST_CHOICES = 12
_POSITION = re.compile(r"#([1-9][0-9]{0,3})")


class ColumnError(InputError):
    """A line heads no table."""


class Missing(Unanswered, ColumnError):
    """A needed column was not found. With `guess` for it, the file's other questions can still be found."""

    def __init__(self, asked: Question, guess: dict[str, str]) -> None:
        super().__init__(asked)
        self.guess = guess


def is_figure(cell: str) -> bool:
    return len(cell) < 80 and bool(_FIGURE.match(cell))


def is_blank(cell: str) -> bool:
    return not cell or vocabulary.is_label(cell, "placeholder")


def option_for(name: str, header: str) -> str:
    return f"--column {shlex.quote(f'{name}={header}')}"


@dataclass
class Columns:
    """A header line, the records under it, and the fields found so far."""

    header: Record
    rows: list[Record]
    found: dict[str, int] = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)  # Fields that the user says the file lacks.
    upper: list[str] = field(default_factory=list)  # The first line of a header of two.
    ignored: set[int] = field(default_factory=set)
    constants: dict[str, str] = field(default_factory=dict)
    fields: Fields = field(default_factory=built_in_fields)
    named: Collection[str] = ()  # The fields whose columns the user named.
    questions: list[Question] = field(default_factory=list)  # They are put only if the table is read.

    @property
    def headers(self) -> list[str]:
        return [" ".join(cell.split()) for cell in self.header.cells]

    @property
    def free(self) -> list[int]:
        taken = {*self.found.values(), *self.ignored}
        return [index for index in range(len(self.header.cells)) if index not in taken]

    @property
    def money(self) -> list[str]:
        """The fields found that hold money."""
        names = ("amount", *(one.name for one in self.fields.cells() if one.type == "money"))
        return [name for name in names if name in self.found]

    @property
    def set_headers(self) -> dict[str, str]:
        return {name: f"{SET}{name}={value}" for name, value in self.constants.items()}

    def title_of(self, name: str) -> str:
        return self.headers[self.found[name]] if name in self.found else ""

    def by_field(self) -> dict[str, str]:
        return {name: self.title_of(name) for name in self.found} | self.set_headers

    def values(self, index: int) -> list[str]:
        return [cell for row in self.rows if not is_blank(cell := row.cell(index))]

    def share_of_figures(self, index: int) -> float:
        values = self.values(index)
        return sum(map(is_figure, values)) / len(values) if values else 0

    def is_open(self, name: str) -> bool:
        return name not in self.found and name not in self.absent

    def places(self, header: str) -> list[int]:
        return places_of(header, self.header.cells) or places_of(header, self.upper)

    def take_named(self, options: LoadOptions, must_exist: bool) -> None:
        """Take the columns that the user named."""
        self.ignored = {index for header in options.ignore for index in self.places(header)}
        self.constants, self.fields, self.named = options.constants, options.fields, options.columns.keys()
        self.absent |= self.constants.keys()
        for name, header in options.columns.items():
            places = self.places(header)
            if not header.strip():
                self.absent.add(name)
            elif places:
                self.take_best(name, dict.fromkeys(places, 1))
            elif must_exist:
                raise self._not_there(name, header)

    def ranked(self, term: str) -> dict[int, int]:
        """The score of each free column whose header fits the term at all."""
        return {index: score for index in self.free if (score := vocabulary.score(term, self.header.cells[index]))}

    def take_best(self, name: str, scores: dict[int, int], ask: bool = True) -> None:
        """Take the best column. A tie is asked about; without `ask`, not if they agree, as a code and its name do."""
        best = [index for index, score in scores.items() if score == max(scores.values())]
        best = [index for index in best if self.values(index)] or best[:1]
        if best and self.is_open(name):
            if len(best) > 1 and (ask or not self._go_together(best)):
                answers = [self.answer("column", name, index) for index in best[:_MOST_CHOICES]]
                self.questions.append(question("several_columns", *answers, line=self.header.line, field=name))
            self.found[name] = best[0]

    def answer(self, key: str, name: str, index: int) -> Answer:
        examples = ", ".join(repr(value[:24]) for value in list(dict.fromkeys(self.values(index)))[:3])
        return Answer(key, "--column", f"{name}={self.label(index)}", header=self.headers[index], examples=examples)

    def missing(self, name: str, likely: list[int] | None = None, *others: Answer) -> Missing:
        return self._missing("no_column", name, self.free if likely is None else likely, others, headers=self.listed())

    def _not_there(self, name: str, header: str) -> Missing:
        near = [self.headers.index(one) for one in difflib.get_close_matches(header, self.headers, 3)]
        return self._missing("no_such_header", name, near, (), named=header, headers=self.listed())

    def _missing(self, code: str, name: str, likely: list[int], others: tuple[Answer, ...], **facts: str) -> Missing:
        answers = [*others, *(self.answer("column", name, index) for index in likely[:_MOST_CHOICES])]
        answers.append(Answer("typed", "--column", f"{name}=", typed="HEADER"))
        guess = {name: self.label(likely[0])} if likely and not others else {}
        return Missing(question(code, *answers, line=self.header.line, field=name, **facts), guess)

    def _go_together(self, places: list[int]) -> bool:
        rows = {cells for row in self.rows if not any(map(is_blank, cells := tuple(map(row.cell, places))))}
        return all(len(set(column)) == len(rows) for column in zip(*rows, strict=True))

    def label(self, index: int) -> str:
        """How --column can name a column: by its header if no other has it, else by its position."""
        headers = self.headers
        return headers[index] if headers[index] and headers.count(headers[index]) == 1 else f"#{index + 1}"

    def listed(self, places: list[int] | None = None) -> str:
        headers = self.headers
        shown = [headers[index] for index in places] if places else [header for header in headers if header]
        return ", ".join(repr(header[:80]) for header in shown[:40]) + (", ..." if len(shown) > 40 else "")


def places_of(header: str, cells: list[str]) -> list[int]:
    """The columns that a user means by a header, compared ever more loosely, or by a position such as #3."""
    for form in (str.split, lambda text: text.casefold().split(), fold):
        if (wanted := form(header)) and (places := [n for n, cell in enumerate(cells) if form(cell) == wanted]):
            return places
        if (position := _POSITION.fullmatch(header)) and int(position[1]) <= len(cells):
            return [int(position[1]) - 1]
    return []
