"""Putting the committee pack together."""

from probant.language.advice import for_pages
from probant.store import audit
from probant.store.signoffs import all_signoffs
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.check import check_book
from probant.workflows.reporting.document import Pack, Section
from probant.workflows.reporting.page import render_page
from probant.workflows.reporting.sections.boards import board_sections
from probant.workflows.reporting.sections.changes import changes_section, restatement_section
from probant.workflows.reporting.sections.data import corrections_section, quality_section
from probant.workflows.reporting.sections.large_exposures import large_exposures_section
from probant.workflows.reporting.sections.limits import limits_section
from probant.workflows.reporting.sections.plans import plan_sections
from probant.workflows.reporting.sections.reconciliation import reconciliation_section
from probant.workflows.reporting.sections.summary import basis_section, headlines, signature, summary_section
from probant.workflows.reporting.workbook import render_workbook

RENDERERS = {"html": render_page, "xlsx": render_workbook}


def issue_pack(basis: Basis, user: str) -> Pack:
    """Issuing it is an audit entry, and that entry is the head that the pack names."""
    day, release, store = basis.book.date, basis.release, basis.service.store
    release.check_files(day, thorough=True)
    check, total, change = check_book(basis), basis.answer("portfolio_total"), basis.answer("change")
    signoffs = all_signoffs(store, day)
    restated = restatement_section(basis, signoffs)
    sections = [
        summary_section(basis, check, total, restated),
        *([restated] if restated else []),
        limits_section(basis),
        large_exposures_section(basis),
        *plan_sections(basis),
        *board_sections(basis),
        changes_section(basis, change),
        reconciliation_section(basis),
        quality_section(basis, total),
        corrections_section(basis),
    ]
    issued = audit.record(store, "report", user, {"release": release.id, "date": day}, ref=release.id)
    return Pack(
        title=basis.say("cover.title", date=basis.words.day(day)),
        subtitle=basis.say("cover.subtitle", release=release.id, currency=basis.currency),
        date=day,
        signature=signature(basis, signoffs),
        headlines=headlines(basis, check, total, change),
        sections=[_advised(one, basis) for one in (*sections, basis_section(basis, signoffs, issued))],
    )


def _advised(section: Section, basis: Basis) -> Section:
    """A committee has no terminal."""
    language = basis.words.language
    section.remarks = [one._replace(text=for_pages(one.text, language)) for one in section.remarks]
    for table in section.tables:
        table.note, table.if_empty = for_pages(table.note, language), for_pages(table.if_empty, language)
    return section
