"""`probant token`."""

import click

from probant.book.release.registry import current_id
from probant.cli.options import json_option, local_user, with_workspace
from probant.cli.printing import print_json, say
from probant.model.policy.access import ROLES, Role
from probant.store.database import Store
from probant.store.tokens import Token, all_tokens, revoke_tokens
from probant.store.workspace import Workspace
from probant.workflows.people import issue_token


@click.group()
def command() -> None:
    """Say who may use the server. Once a token exists, every caller needs one."""


@command.command()
@click.argument("name")
@click.option("--role", type=click.Choice(ROLES), default="reader", show_default=True)
@click.option("--days", type=click.IntRange(1, 36_500), default=90, show_default=True, help="Until it expires.")
@click.option("--only", multiple=True, metavar="FIELD=VALUE", help="Limit a reader to these rows. Repeatable.")
@with_workspace
def create(workspace: Workspace, name: str, role: Role, days: int, only: tuple[str, ...]) -> None:
    """Print a new token. It is shown once, and the audit log names its holder as NAME.

    A reader asks and reads. An auditor also opens everybody's answers, and changes nothing. A steward also loads,
    corrects, builds and signs. An admin also rolls back and revokes.

    \b
        probant token create risk-desk --role steward --days 30
        probant token create milan-desk --only entity=Milan
    """
    token, secret = issue_token(Store(workspace), name, role, by=local_user(), days=days, only=only)
    click.echo(secret)
    click.echo(
        f"Token {token.id} for {_holder(token)} ({role}) ends on {token.expires_at:.10}. It is shown once.", err=True
    )
    if only and current_id(workspace):  # A mistyped value opens nothing, which is better learnt now.
        from probant.book.release.gate import ReleaseGate

        day, entry = ReleaseGate(workspace).open(None, token.clearance).manifest.books.popitem()
        rows = sum(one.rows_loaded for one in entry.sources.values())
        click.echo(f"Rows that it opens at {day}: {rows:,}." + " Check the spelling." * (not rows), err=True)


def _holder(token: Token) -> str:
    return f"{token.name}, only {token.clearance}" if token.clearance.is_limited else token.name


@command.command("list")
@json_option
@with_workspace
def list_tokens(workspace: Workspace, as_json: bool) -> None:
    """List the tokens, without their secrets."""
    tokens = all_tokens(Store(workspace))
    if as_json:
        print_json([token.described() for token in tokens])
        return
    for token in tokens:
        ends = f"{token.revoked_at or token.expires_at or 'never':.10}"
        say(f"{token.id}  {token.role:<8} {token.state:<8} {token.created_at:.10} to {ends:<10}  {_holder(token)}")
    if not tokens:
        say("There is no token, so the server trusts this machine's callers and no others.")


@command.command()
@click.argument("name_or_id")
@with_workspace
def revoke(workspace: Workspace, name_or_id: str) -> None:
    """End one token by its id, or all that bear a name, with their browser sessions. Running servers follow at once.

    \b
        probant token revoke risk-desk
    """
    store = Store(workspace)
    revoked = revoke_tokens(store, name_or_id, by=local_user())
    say("\n".join(f"Revoked token {one.id} of {one.name}." for one in revoked) or "It was revoked already.")
    if not any(token.state == "active" for token in all_tokens(store)):
        say("No token is active. The server stays closed: `probant token create` lets someone in.")
