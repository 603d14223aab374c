"""Starting a build, watching it, and seeing which verdicts it moved."""

import re

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from probant.book.build.background import latest_job, start_build
from probant.book.release.registry import read_manifest
from probant.book.release.release import Release, books_of
from probant.engine.restatements.differences import Move, moves
from probant.web.roles import needs
from probant.web.ui.signing import signer
from probant.web.views import service
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("building", __name__, url_prefix="/data/build")
_DBT_STEP = re.compile(r"dbt (\d+)/(\d+) (.*)")
_MOST_MOVES = 30


@blueprint.get("")
@needs("reader")
def page() -> str:
    return render_template("building.html")


@blueprint.post("")
@needs("steward")
def start() -> ResponseReturnValue:
    start_build(service().workspace, signer())
    return redirect(url_for(".page"), 303)


@blueprint.get("/progress")
@needs("reader")
def progress() -> str:
    job = latest_job(service().workspace)
    release = service().release(job.release) if job and job.release else None
    moved = _moved_verdicts(job.before, release) if job and job.before and release else []
    step = _DBT_STEP.fullmatch(job.step) if job else None
    status = read_status(service()) if release else None
    return render_template(
        "parts/progress.html", job=job, step=step and step.groups(), release=release, moved=moved, status=status
    )


def _moved_verdicts(before_id: str, release: Release) -> list[Move]:
    """Between the latest books of the two releases, which are of two dates when a month is new."""
    before = read_manifest(release.workspace, before_id)
    books = books_of(release.workspace, before, [max(before.books)])
    return [one for one in moves(release, release.book(), books[max(books)], _MOST_MOVES)[0] if one.changes_verdict]
