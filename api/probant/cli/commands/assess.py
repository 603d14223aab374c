"""`probant assess`."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import click

from probant.cli.options import json_option, local_user, with_workspace
from probant.cli.printing import print_json, print_table, say
from probant.documents.assessment.assessor import Assessor
from probant.documents.assessment.model import Assessment, Finding, Summary
from probant.documents.assessment.profile import Profile, read_profile
from probant.documents.assessment.scoring import to_review
from probant.documents.library import Library
from probant.model.errors import InputError, NotFoundError
from probant.model.plan import Language
from probant.store.database import Store
from probant.store.workspace import Workspace

_COLOURS = {"met": "green", "partial": "yellow", "to_review": "cyan", "missing": "yellow", "contradicted": "red"}


@click.command()
@click.argument("document", required=False)
@click.option("--profile", metavar="NAME", help="A profile's name, or a .toml file.")
@click.option("--version", type=click.IntRange(1), help="Of a document in the library.  [default: the current one]")
@click.option("--language", type=click.Choice(["en", "fr"]), help="Of titles and the note.  [default: the document's]")
@click.option("--list", "ranking", is_flag=True, help="Rank past assessments by score.")
@click.option("--show", metavar="ID", help="Print a past assessment.")
@click.option("--confirm", multiple=True, metavar="CRITERION", help="With --show: record that the document meets it.")
@click.option("--deny", multiple=True, metavar="CRITERION", help="With --show: record that it does not.")
@click.option("--reason", default="", help="Why it is confirmed or denied.")
@click.option("--profiles", is_flag=True, help="List the profiles.")
@json_option
@with_workspace
def command(
    workspace: Workspace,
    document: str | None,
    profile: str | None,
    version: int | None,
    language: Language | None,
    ranking: bool,
    show: str | None,
    confirm: tuple[str, ...],
    deny: tuple[str, ...],
    reason: str,
    profiles: bool,
    as_json: bool,
) -> None:
    """Score a document against a profile, with the quotes behind each point.

    DOCUMENT is a file, or the name of one that `probant docs add` took.

    \b
        probant assess contract.pdf --profile dora-article-30
        probant assess --list --profile job-offer
        probant assess --show ID --confirm audit --reason "Clause 12.1"
    """
    if [document is not None, ranking, show is not None, profiles].count(True) != 1:
        raise InputError("Give one of DOCUMENT, --list, --show and --profiles.", "See `probant assess --help`.")
    if (confirm or deny or reason) and (show is None or len(confirm + deny) != 1):
        raise InputError(
            "A review is of one criterion of one assessment.", "Pass --show ID, and one --confirm or --deny."
        )
    with closing(Store(workspace)) as store:
        assessor = Assessor(Library(store))
        if profiles:
            _print_profiles(*assessor.profiles(), as_json)
        elif ranking:
            _print_ranking(assessor.ranking(profile and Path(profile).name.removesuffix(".toml")), as_json)
        elif show and (confirm or deny):
            reviewed = assessor.review(
                show, (confirm or deny)[0], "confirm" if confirm else "deny", user=local_user(), reason=reason
            )
            _print_assessment(reviewed, as_json)
        elif document is None:
            _print_assessment(assessor.assessment(show or ""), as_json)
        else:
            _print_assessment(_assess(assessor, document, _profile(assessor, profile), version, language), as_json)


def _profile(assessor: Assessor, name: str | None) -> Profile:
    if not name:
        names = ", ".join(one.name for one in assessor.profiles()[0])
        raise InputError("No profile is given.", f"Pass --profile with one of: {names}.")
    return read_profile(Path(name)) if name.endswith(".toml") else assessor.profile(name)


def _assess(
    assessor: Assessor, name: str, profile: Profile, version: int | None, language: Language | None
) -> Assessment:
    if version is None and _is_file(name):
        return assessor.assess_file(Path(name), profile, user=local_user(), language=language)
    try:
        document = assessor.library.document(name, version=version)
    except NotFoundError as error:
        cause = error.cause if version else f"{name[:200]!r} is neither a file nor a document of the library."
        raise NotFoundError(cause, error.next_step) from None
    return assessor.assess(document, profile, user=local_user(), language=language)


def _is_file(name: str) -> bool:
    with suppress(OSError):  # A name that is too long for a file.
        return Path(name).is_file()
    return False


def _print_assessment(result: Assessment, as_json: bool) -> None:
    if as_json:
        return print_json(result.model_dump(mode="json"))
    standing = (
        "It passes" if result.passes else "Whether it passes is to review" if result.may_pass else "It does not pass"
    )
    say(
        f"{result.document.name}: {result.score_range}/100, for a threshold of {result.threshold}. {standing}.",
        bold=True,
    )
    say(f"{result.profile.title[result.language]} ({result.profile.name}, version {result.profile.version})")
    if result.lacks:
        say(f"It lacks what is essential: {', '.join(result.lacks)}.", fg="red")
    if result.capped_by:
        say(f"The score is held to {result.profile.cap} at most by: {', '.join(result.capped_by)}.", fg="red")
    for finding in result.findings:
        _print_finding(finding)
    for line in ["", "Note", *(f"  {one}" for one in result.note.splitlines())] if result.note else []:
        say(line)
    say()
    steps = [
        (one.name, one.status, one.method, f"{one.duration_ms:.0f}", one.retries, "?" if one.cost is None else one.cost)
        for one in result.steps
    ]
    print_table(("Step", "Status", "By", "ms", "Retries", "USD"), steps, right={3, 4, 5})
    for warning in [*(f"{one.name}: {error}" for one in result.steps for error in one.errors), *result.notices]:
        say(warning, fg="yellow")
    if waiting := to_review(result.profile, result.findings):
        say(f"To review: {', '.join(waiting)}. Read the quotes, then confirm or deny each:")
        say(f'  probant assess --show {result.id} --confirm {waiting[0]} --reason "..."')
    return say(f"Assessment {result.id}. A guide to reading the document, and no ruling on it.", dim=True)


def _print_finding(finding: Finding) -> None:
    say()
    say(f"{finding.title}: {finding.verdict} (weight {finding.weight:g})", fg=_COLOURS[finding.verdict], bold=True)
    say(f"  profile  {finding.profile_quote}")
    for review in finding.reviews:
        say(f"  {review.decision:<7}  {review.reason} ({review.user}, {review.at:%Y-%m-%d %H:%M} UTC)")
    for one in finding.evidence:
        page = f", page {one.quote.page}" if one.quote.page else ""
        say(f"  {one.stance:<7}  “{one.quote.in_full}” ({one.quote.section}{page}; by {one.found_by})")
        if one.unread:
            say(f"           Not understood: {'; '.join(one.unread)}", fg="yellow")


def _print_ranking(ranking: Sequence[Summary], as_json: bool) -> None:
    if as_json:
        return print_json({"assessments": [one.model_dump(mode="json") for one in ranking]})
    if not ranking:
        return say("There is no such assessment yet. Run `probant assess DOCUMENT --profile NAME`.")
    rows = [
        (
            one.score_range,
            "yes" if one.passes else "to review" if one.may_pass else "no",
            one.document.name,
            one.document.version,
            one.profile,
            one.id,
        )
        for one in ranking
    ]
    return print_table(("Score", "Passes", "Document", "Version", "Profile", "Id"), rows, right={0, 3})


def _print_profiles(profiles: Sequence[Profile], faults: Sequence[str], as_json: bool) -> None:
    if as_json:
        return print_json({"profiles": [one.model_dump(mode="json") for one in profiles], "faults": faults})
    rows = [(one.name, one.version, len(one.criteria), one.threshold, one.title["en"]) for one in profiles]
    print_table(("Profile", "Version", "Criteria", "Threshold", "Title"), rows, right={1, 2, 3})
    for fault in faults:
        say(fault, fg="red")
    return None
