"""A manifest of some rows. Each part is made anew, so that what a later Probant adds to it is not passed on unseen."""

from collections import Counter
from typing import Any

import duckdb

from probant.book.catalog import ENTERED, Delivery
from probant.book.release.manifest import BookEntry, SourceSummary
from probant.model.fields import Fields

_TOUCHED = """
    select source, part_no, line from fct_rows where is_corrected or is_excluded or part_no = {entered:d}
"""


def entry_of_rows(cursor: duckdb.DuckDBPyConnection, whole: BookEntry, fields: Fields) -> BookEntry:
    """From the marts that the cursor uses. `largest` is left to fill."""

    def select(query: str) -> list[tuple[Any, ...]]:
        return cursor.execute(query).fetchall()

    columns = list(SourceSummary.model_fields)
    sources = {
        source: SourceSummary(**dict(zip(columns, figures, strict=True)))
        for source, *figures in select(f"select source, {', '.join(columns)} from fct_quality_summary order by 1")
    }
    reasons: Counter[str] = Counter()
    for listed, count in select("select reasons, sum(row_count) from fct_quality where reasons != '' group by 1"):
        reasons.update(dict.fromkeys(listed.split(","), count))
    held = [name for name, values in whole.values.items() if values]
    lists = "".join(f", list(distinct {fields[name].column}::varchar)" for name in held)
    ((_, *values),) = select(f"select count(*){lists} from fct_rows where status = 'kept'")
    sizes = {
        (source, part): size
        for source, part, size in select("select source, part_no, count(*) from fct_rows group by all")
    }
    deliveries = [_with_parts(one, sizes) for one in whole.deliveries if one.source in sources]
    prefixes = {(one.source, part.part_no): part.row_prefix for one in deliveries for part in one.parts}
    touched = select(_TOUCHED.format(entered=ENTERED.part_no)) if whole.placed else []
    rows = {(source, f"{prefixes[source, part]}{line}") for source, part, line in touched}
    holders = {name: [one for one in every if one in sources] for name, every in whole.fields.items()}
    return BookEntry(
        fingerprint="",
        placed=[one for one in whole.placed if not one.is_lapsed and {(one.source, row) for row in one.rows} <= rows],
        folder=whole.folder,
        files=whole.files,
        deliveries=deliveries,
        reference=None,
        sources=sources,
        reasons=dict(sorted(reasons.items(), key=lambda pair: (-pair[1], pair[0]))),
        values={name: [] for name in whole.values}
        | {name: sorted(filter(None, found or ())) for name, found in zip(held, values, strict=True)},
        fields={name: ours for name, ours in holders.items() if ours or fields[name].origin == "core"},
        rates=whole.rates,
        largest=[],
    )


def _with_parts(whole: Delivery, sizes: dict[tuple[str, int], int]) -> Delivery:
    parts = [
        one.model_copy(update={"rows": rows, "unread_sheets": []})
        for one in whole.parts
        if (rows := sizes.get((whole.source, one.part_no)))
    ]
    kept = ("id", "kind", "source", "date", "loaded_at", "loaded_by", "rows_sha256")
    return Delivery(**{name: getattr(whole, name) for name in kept}, parts=parts)
