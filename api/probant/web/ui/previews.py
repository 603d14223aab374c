"""The checked answers that a page about the book shows. Showing them writes nothing to the audit log."""

from probant.book.release.release import Book, Release
from probant.model.answer import Answer
from probant.model.plan import Plan
from probant.web.ui.figures import Layout, layout_of
from probant.web.ui.texts import language
from probant.web.views import service
from probant.workflows.exploring.offers import credit_analyses


def preview(plan: Plan, release: Release) -> Answer:
    return service().preview(plan, language=language(), release=release.id)


def credit_previews(release: Release, book: Book, **scope: object) -> list[tuple[Answer, Layout]]:
    plans = (
        Plan.model_validate({"intent": "analysis", "date": book.date, **one, **scope}) for one in credit_analyses(book)
    )
    answers = (preview(plan, release) for plan in plans)
    return [(one, layout_of(one)) for one in answers if one.figures]
