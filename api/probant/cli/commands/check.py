"""`probant check`."""

from collections import Counter
from datetime import date

import click

from probant.book.build.run import pending_dates
from probant.cli.options import date_option, json_option, language_option, release_option, with_workspace
from probant.cli.printing import print_json, say
from probant.model.plan import Language
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.check import Check, check_book

_OPEN_VERDICTS_PRINTED = 50


@click.command()
@date_option
@release_option
@language_option
@json_option
@with_workspace
def command(workspace: Workspace, day: date | None, release: str | None, language: Language, as_json: bool) -> None:
    """Exit with 1 on a breach, an undetermined verdict, a break or a late source, and say which. For schedulers.

    It checks every limit: on names, on groups, of the law, and the policy's rules. An approved excess passes.

    \b
        probant build && probant check
    """
    basis = Basis(Service(workspace), day, release, language)
    check = check_book(basis)
    is_edited = workspace.policy().limits.rules != basis.release.policy.limits.rules
    if release is None and (is_edited or pending_dates(workspace)):
        check.notes.append(basis.say("check.build_due"))
    if as_json:
        print_json(check.model_dump(mode="json"))
    else:
        _print(basis, check)
    click.get_current_context().exit(0 if check.passed else 1)


def _print(basis: Basis, check: Check) -> None:
    counts = Counter({"breach": 0, "break": 0, "undetermined": 0, "late": 0})
    counts.update(one.kind for one in check.findings if not one.is_approved)
    approved = [one for one in check.findings if one.is_approved]
    outcome = "check.failed" if not check.passed else "check.passed_approved" if approved else "check.passed"
    say(basis.say(outcome, date=basis.words.day(check.date), release=check.release, **counts), bold=True)
    for kind, count in counts.items():
        found = [one for one in check.findings if one.kind == kind and not one.is_approved]
        # One break can leave every verdict of a book open.
        for one in found[:_OPEN_VERDICTS_PRINTED] if kind == "undetermined" else found:
            say(f"{basis.say(f'check.{kind}'):<13} {one.text}", fg="red" if kind == "breach" else "yellow")
        if kind == "undetermined" and count > _OPEN_VERDICTS_PRINTED:
            say(basis.say("check.more", count - _OPEN_VERDICTS_PRINTED))
    for one in approved:
        say(f"{basis.say('check.approved'):<13} {one.text}")
    for doubt in check.doubts:
        say(f"{basis.say('check.doubt'):<13} {doubt.text}")
    for note in check.notes:
        say(note)
