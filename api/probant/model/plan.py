"""The plan: all that passes from a question's words to SQL."""

import datetime
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, StrictBool, model_validator

from probant.model import analysis as parts
from probant.model.analysis import Analysis, Assumption, Condition, Having, Measure, Part, Text, check_size


class IntentSpec(NamedTuple):
    """Beside the fields named here, a plan may carry date, level, where, only and except."""

    summary: str  # For models, in the MCP tool and in a prompt. Write amounts in words: digits may be masked.
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()

    @property
    def fields(self) -> tuple[str, ...]:
        return self.needs + self.takes


INTENT_SPECS = {
    "analysis": IntentSpec(
        "any measures over the rows that meet `where`, line by line",
        needs=("measures",),
        takes=("by", "having", "order", "n", "per", "since", "assume"),
    ),
    "counterparty_exposure": IntentSpec("the exposure to each, with its status against the limit", needs=("subjects",)),
    "top_counterparties": IntentSpec("the largest", takes=("n",)),
    "portfolio_total": IntentSpec("the whole book"),
    "limit_breaches": IntentSpec("who is over the bank's own limit, or may be"),
    "exposures_above": IntentSpec(
        "who is above or below an amount; level exposure means single rows",
        needs=("op", "amount"),
        takes=("amount_to",),
    ),
    "breakdown": IntentSpec(
        "exposure by currency, country, sector, product or a dimension", needs=("by",), takes=("subjects",)
    ),
    "freshness": IntentSpec("the age of the data", takes=("subjects",)),
    "data_quality": IntentSpec("rejected and duplicate rows"),
    "large_exposures": IntentSpec("groups at a tenth of Tier 1 or more, against the legal limit"),
    "limits": IntentSpec(
        "every limit, worst first: on names, groups, countries, ratios, and the legal one. The other fields pick lines",
        takes=("rules", "by", "measures", "subjects", "since", "undetermined", "op", "utilisation"),
    ),
    "headroom": IntentSpec(
        "the room left under each limit after a new deal of `amount`, and the largest deal that fits",
        takes=("subjects", "amount", "deal"),
    ),
    "change": IntentSpec("the move between two reporting dates", takes=("since", "subjects")),
    "concentration": IntentSpec("HHI, Gini and the share of the n largest", takes=("n",)),
    "reconciliation": IntentSpec("the book against the general ledger, line by line, and what is unexplained"),
    "corrections": IntentSpec("the corrections in force: what, who and why. It takes no other field"),
    "signoffs": IntentSpec("who signed each date, or only `date`. It takes no filter"),
    "restatements": IntentSpec("where figures differ from those that were signed. It takes no filter"),
    "rule": IntentSpec("passages quoted from the documents", needs=("query",)),
}
RECORDS = ("corrections", "signoffs", "restatements")  # They tell what people did, and have no figures.
BOOK_INTENTS = tuple(intent for intent in INTENT_SPECS if intent not in ("rule", "analysis", *RECORDS))

if TYPE_CHECKING:  # A type checker cannot read a Literal from a table.
    Intent = str
else:
    Intent = Literal[*INTENT_SPECS]
Language = Literal["en", "fr"]
Level = Literal["counterparty", "group", "exposure"]
Comparison = parts.Comparison

# These hold of any part of the book. The others, and any that is added, are refused to a person limited to some rows.
OF_ANY_ROWS = {"analysis", "counterparty_exposure", "top_counterparties", "portfolio_total", "exposures_above"}
OF_ANY_ROWS |= {"breakdown", "freshness", "data_quality", "change", "concentration", "corrections"}

RefusalCode = Literal[
    "out_of_scope",
    "unknown_counterparty",
    "ambiguous",
    "unsupported",
    "no_data",
    "stale_data",
    "low_confidence",
    "unverified",
    "forbidden",
]

CATEGORIES = ("currency", "country", "sector", "product")
DEFAULT_N = 10
Amount = Annotated[parts.Amount, Field(decimal_places=6)]
Filters = dict[Text, Annotated[list[Text], Field(min_length=1, max_length=300)]]
_COMMON_FIELDS = {"intent", "date", "level", "where", "only", "except"}


class Plan(Part):
    """What to compute. A field that the intent cannot honour is an error, so that nothing is ever ignored."""

    intent: Intent
    subjects: list[Text] = Field(default=[], max_length=100, description="Names, aliases, LEIs or client numbers.")
    level: Level = Field(default="counterparty", description="`group` is a top parent and all below it.")
    date: datetime.date | None = Field(default=None, description="A reporting date. The default is the latest.")
    only: Filters = Field(default={}, description="Values to keep, by category, counterparty or dimension.")
    except_: Filters = Field(default={}, alias="except", description="Values to leave out, like `only`.")
    n: int | None = Field(default=None, ge=1, le=1_000_000, strict=True, description="How many of the largest.")
    op: Comparison | None = Field(default=None, description="`between` includes both ends.")
    amount: Amount | None = Field(
        default=None, description="A bound or a new deal, in the reporting currency or in `deal.currency`."
    )
    amount_to: Amount | None = Field(default=None, description="The upper end, for `between`.")
    by: list[Text] | Text | None = Field(
        default=None, description="A category. For an analysis, a list of up to three."
    )
    since: datetime.date | None = Field(default=None, description="The default is the reporting date before.")
    query: str | None = Field(default=None, min_length=1, max_length=2000, description="For `rule`: what to look for.")
    where: Condition | None = Field(default=None, description="The rows in scope.")
    measures: list[Measure] = Field(default=[], max_length=8, description="What an analysis computes on each line.")
    having: list[Having] = Field(default=[], max_length=8, description="Tests that a line must pass.")
    order: Literal["desc", "asc"] | None = Field(default=None, description="On the first measure.")
    per: list[Text] = Field(default=[], description="The fields of `by` within which `n` and shares count.")
    assume: list[Assumption] = Field(default=[], max_length=8, description="A what-if.")
    rules: list[Text] = Field(default=[], max_length=100, description="Limits, by their names.")
    undetermined: StrictBool = Field(default=False, description="Only the limits that may or may not be breached.")
    utilisation: Amount | None = Field(default=None, description="Only the limits used beyond this fraction. See `op`.")
    deal: dict[Text, StrictBool | parts.Value] = Field(
        default={}, max_length=50, description="Fields of a new deal: currency, rating... `new: true` for a new client."
    )

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        return cls.model_validate({"intent": "analysis", **analysis.as_json()})

    @property
    def analysis(self) -> Analysis:
        """The plan of the intent `analysis`, as that type."""
        given = {name: value for name in Analysis.model_fields if (value := getattr(self, name))}
        return Analysis(**given | {"by": self.keys})

    @property
    def keys(self) -> list[str]:
        """`by`, always as a list."""
        return [self.by] if isinstance(self.by, str) else self.by or []

    @property
    def is_for_a_newcomer(self) -> bool:
        return self.deal.get("new") in (True, "true")

    @property
    def deal_fields(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.deal.items() if name != "new"}

    @model_validator(mode="before")
    @classmethod
    def _is_small_enough(cls, given: Any) -> Any:
        return check_size(given)

    @model_validator(mode="after")
    def _fits_its_intent(self) -> Self:
        spec, given = INTENT_SPECS[self.intent], set(self.as_json())
        if missing := set(spec.needs) - given:
            raise ValueError(f"{self.intent} needs {', '.join(sorted(missing))}")
        if extra := given.difference(spec.fields, _COMMON_FIELDS):
            raise ValueError(f"{self.intent} does not take {', '.join(sorted(extra))}")
        if self.deal.get("new", False) not in (True, False, "true", "false"):
            raise ValueError("deal.new is true or false")
        if self.intent == "headroom" and not (self.subjects or self.is_for_a_newcomer):
            raise ValueError("headroom needs subjects, or `new` in `deal`")
        unused = {"level", "where", "only", "except", *["date"] * (self.intent == "corrections")}
        if self.intent in ("rule", *RECORDS) and (extra := given & unused):
            raise ValueError(f"{self.intent} does not take {', '.join(sorted(extra))}")
        if self.intent == "limits" and self.op not in ((None,) if self.utilisation is None else (">", ">=")):
            raise ValueError("utilisation goes with the op > or >=")
        if self.intent == "analysis":
            if extra := given & {"level", "only", "except"}:
                raise ValueError(f"analysis does not take {', '.join(sorted(extra))}: say it with `where` and `by`")
            if len(self.keys) > 3:
                raise ValueError("`by` takes at most three fields")
            self.analysis  # noqa: B018  Building it checks it.
        elif isinstance(self.by, list):
            if len(self.by) != 1:
                raise ValueError(f"{self.intent} takes one field in `by`; an analysis takes several")
            object.__setattr__(self, "by", self.by[0])  # A schema that has no unions offers only the list.
        if self.level == "exposure" and self.intent != "exposures_above":
            raise ValueError("only exposures_above takes the level exposure")
        if (self.op == "between") != (self.amount_to is not None):
            raise ValueError("amount_to goes with the op between, and with no other")
        if self.amount is not None and self.amount_to is not None and self.amount_to < self.amount:
            raise ValueError("amount_to is below amount")
        return self


def describe_intents(intents: Iterable[str]) -> str:
    """One line each, such as "- breakdown (by*, subjects): ...". A star marks a field that is required."""
    lines = []
    for intent in intents:
        spec = INTENT_SPECS[intent]
        fields = ", ".join([*(f"{field}*" for field in spec.needs), *spec.takes])
        lines.append(f"- {intent} ({fields}): {spec.summary}" if fields else f"- {intent}: {spec.summary}")
    return "\n".join(lines)
