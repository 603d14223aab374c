"""`load`: from files as people save them to deliveries."""

import datetime
import functools
from collections.abc import Sequence
from pathlib import Path

from probant.book.build.rates import rates_at
from probant.book.catalog import Catalog, read_catalog
from probant.intake.deliveries.drafts import Draft, Original, Pending, drafting
from probant.intake.deliveries.magnitudes import check_magnitude
from probant.intake.deliveries.remembered_options import Memory, recalled
from probant.intake.deliveries.replacement import enter
from probant.intake.deliveries.shortfalls import check_ending, check_notices, check_sizes
from probant.intake.deliveries.snapshots import check_controls, deliveries_by_date
from probant.intake.deliveries.sources import check_place, check_replacement, likeliest_source
from probant.intake.formats import open_sheets
from probant.intake.layout.exposures import ReadFile, read_exposures
from probant.intake.options import LoadOptions
from probant.intake.questions import about, accept, confirm, gathering, stop_if_asked
from probant.intake.reference.counterparties import land_counterparties, read_list
from probant.intake.reference.coverage import rates_lacking, rates_replaced
from probant.intake.reference.ledger import land_ledger, read_ledger
from probant.intake.reference.rates import check_files_agree, land_rates, read_rates
from probant.intake.report import FileReport, LoadReport, Progress
from probant.model.errors import InputError
from probant.store.workspace import Workspace

__all__ = ["LoadOptions", "LoadReport", "load_files"]


def load_files(
    workspace: Workspace,
    paths: Sequence[Path | str],
    options: LoadOptions | None = None,
    *,
    user: str,
    progress: Progress = lambda _: None,
) -> LoadReport:
    """Land the files, all of them or none. Raises `Unanswered` with every question that they leave open."""
    policy = workspace.policy()
    options = (options or LoadOptions()).with_fields(policy.all_fields)
    if not paths:
        raise InputError("No file was given.", "Name at least one.")
    with gathering(options.accept), drafting(workspace, options.dry_run) as draft:
        originals = [draft.receive(Path(path)) for path in paths]
        if len(originals) > 1:
            _check_distinct(originals)
        if options.kind == "exposures":
            pending, files = _exposures(workspace, draft, originals, options, progress)
            files[-1].notes += rates_lacking(workspace, pending, policy.reporting_currency)
        else:
            pending, files = _reference(workspace, draft, originals, options)
        stop_if_asked()
        deliveries = enter(workspace, pending, options, user)
    return LoadReport(kind=options.kind, dry_run=options.dry_run, files=files, deliveries=deliveries)


def _exposures(
    workspace: Workspace,
    draft: Draft,
    originals: list[Original],
    options: LoadOptions,
    progress: Progress,
) -> tuple[list[Pending], list[FileReport]]:
    catalog, files = read_catalog(workspace), []
    rates = functools.partial(rates_at, workspace, catalog)
    if (source := likeliest_source(catalog, options, originals[0].name)) != options.source:
        options = options.model_copy(update={"source": source})
    accept(Memory.of(catalog, options).options.accept)
    for original in originals:
        with about(original.name):
            memory = Memory.of(catalog, options)
            files.append(file := read_exposures(original, options, memory, progress, rates))
            if memory.last:
                check_ending(workspace, file, memory.last)
            if memory.last and not options.scale and original.sha256 != memory.last.parts[0].sha256:
                last_rows = workspace.rows_of(memory.last.id)
                check_magnitude(file.rows, file.parts, memory.last, last_rows, bool(memory.options.scale))
    check_notices(files)
    _check_together(catalog, files, options, workspace.policy().today or datetime.date.today())
    stop_if_asked()
    pending = deliveries_by_date(files, draft)
    check_controls(pending, options)
    check_sizes(catalog, pending, files, options)
    return pending, [file.report for file in files]


def _check_together(catalog: Catalog, files: list[ReadFile], options: LoadOptions, today: datetime.date) -> None:
    days = {day for file in files for day in file.report.dates}
    check_place(catalog, options, [part for file in files for part in file.parts], days, today)
    for rival in catalog.current("exposures"):
        if rival.source == options.source and rival.date in days:
            check_replacement(
                rival, [part for one in files if rival.date in one.report.dates for part in one.parts], options
            )
    # An answer about one file's scale must not rescale the others unseen.
    ways = {(one.parts[0].columns["amount"], one.remembers.get("stated_scale")): one.original.name for one in files}
    if options.scale and len(names := list(ways.values())) > 1:
        confirm("one_scale", options.scale, first=names[0], second=names[1])


def _reference(
    workspace: Workspace, draft: Draft, originals: list[Original], given: LoadOptions
) -> tuple[list[Pending], list[FileReport]]:
    options, memory = given, Memory.of(read_catalog(workspace), given)
    accept(memory.options.accept)
    if memory.last and memory.last.options:
        with about(originals[0].name):
            sheets = open_sheets(originals[0].path, draft.new_folder(), given.encoding, given.separator)
            names = given.sheets or memory.sheets(sheets)
            for sheet in sorted(sheets, key=lambda sheet: sheet.name not in names)[:1]:
                options = memory.applied(given, sheet).model_copy(update={"sheets": names})
    pending, files = {"rates": _rates, "ledger": _ledger, "counterparties": _lists}[given.kind](
        workspace, draft, originals, options
    )
    for one in pending:
        one.options |= Memory(None).merged(options)
    files[0].notes += recalled(Memory(None).merged(options), given)
    return pending, files


def _rates(
    workspace: Workspace, draft: Draft, originals: list[Original], options: LoadOptions
) -> tuple[list[Pending], list[FileReport]]:
    """Each file is a delivery."""
    rates = []
    for original in originals:
        with about(original.name):
            rates.append(read_rates(original, options))
    stop_if_asked()
    check_files_agree(rates)
    rates[-1].listing.notes += rates_replaced(workspace, rates, options.source)
    return [land_rates(one, draft) for one in rates], [one.report for one in rates]


def _ledger(
    workspace: Workspace, draft: Draft, originals: list[Original], options: LoadOptions
) -> tuple[list[Pending], list[FileReport]]:
    """The files make one ledger for each of their dates."""
    ledgers = []
    for original in originals:
        with about(original.name):
            ledgers += read_ledger(original, options, workspace.policy().all_fields)
    stop_if_asked()
    pending, books = land_ledger(ledgers, draft), read_catalog(workspace).books()
    if unmatched := [str(one.date) for one in pending if one.date not in books]:
        ledgers[-1].listing.notes.append(
            f"No exposures are loaded for {', '.join(unmatched)}: nothing is reconciled there yet."
        )
    return pending, [one.report for one in ledgers]


def _lists(
    workspace: Workspace, draft: Draft, originals: list[Original], options: LoadOptions
) -> tuple[list[Pending], list[FileReport]]:
    """The files make one list."""
    lists = []
    for original in originals:
        with about(original.name):
            lists.append(read_list(original, options))
    if len(lists) < len(originals):
        stop_if_asked()
    sheets = [sheet for file in lists for sheet in file]
    return [land_counterparties(sheets, draft, options, workspace)], [one.report for one in sheets]


def _check_distinct(originals: list[Original]) -> None:
    seen: dict[str, Original] = {}
    for original in originals:
        if (twin := seen.setdefault(original.sha256, original)) is not original:
            raise InputError(f"{twin.name} and {original.name} are the same file.", "Load it once.")
