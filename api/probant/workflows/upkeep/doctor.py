"""Checking a workspace from end to end, changing nothing."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import takewhile
from typing import NamedTuple

from probant.book.catalog import read_catalog
from probant.book.release.registry import current_id, read_manifest, upgraded_entry
from probant.book.release.release import Release
from probant.intake.deliveries.originals import original_file
from probant.model.errors import CheckFailedError, InputError, ProbantError
from probant.model.policy.llm import Llm, Provider
from probant.store import calls
from probant.store.database import Store
from probant.store.files import sha256_of
from probant.store.verification import verify
from probant.store.workspace import Workspace

_GB = 10**9
_RECENT_CALLS = 200


class Finding(NamedTuple):
    subject: str
    is_sound: bool
    text: str


def examine(workspace: Workspace, *, call_providers: bool = False) -> Iterator[Finding]:
    """One fault does not stop the other checks."""
    if not workspace.home.is_dir():
        raise InputError(f"There is no workspace at {workspace.home}.", "Point --home at one, or run `probant load`.")
    checks: dict[str, Callable[[Workspace], str]] = {
        "policy": _policy,
        "deliveries": _deliveries,
        "releases": _releases,
        "audit log": _audit_log,
        "disk": _disk,
        "providers": _providers_called if call_providers else _providers,
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check(workspace))
        except (ProbantError, OSError) as error:
            yield Finding(subject, False, str(error))


def _policy(workspace: Workspace) -> str:
    policy = workspace.policy()
    if (current := current_id(workspace)) and (names := policy.limits.exempt_counterparties):
        directory = Release(workspace, read_manifest(workspace, current)).directory
        if unclear := [name for name in names if len(directory.find(name)) != 1]:
            cause = f"exempt_counterparties names nobody, or several, with {', '.join(unclear)}."
            raise CheckFailedError(cause, "Spell each as the book does, or give its LEI.")
    return "valid" if workspace.policy_file.exists() else "none, so every default applies"


def _deliveries(workspace: Workspace) -> str:
    deliveries = read_catalog(workspace).deliveries
    for delivery in deliveries:
        hashes = {original_file(workspace, delivery, part.part_no): part.sha256 for part in delivery.parts}
        hashes[workspace.rows_of(delivery.id)] = delivery.rows_sha256
        for path, expected in hashes.items():
            if not path.is_file() or sha256_of(path) != expected:
                raise CheckFailedError(f"{path} is missing or is not what was loaded.", "Restore it from a backup.")
    return f"{len(deliveries)} checked against their hashes"


def _releases(workspace: Workspace) -> str:
    names = {path.stem for path in workspace.releases.glob("*.json")} | {current_id(workspace)} - {None}
    checked = set()
    for name in names:
        release = Release(workspace, read_manifest(workspace, str(name)))  # As it is stored: opening may upgrade it.
        if (own := release.manifest.own) and (damaged := own.damaged_files(workspace.releases, thorough=True)):
            raise CheckFailedError(f"{damaged[0]} is missing or altered.", "Restore it from a backup.")
        for day, entry in release.manifest.books.items():
            if entry.folder not in checked:
                release.check_files(day, thorough=True)
                checked.add(entry.folder)
                upgraded = upgraded_entry(workspace, entry)
                if upgraded and (damaged := upgraded.damaged_files(workspace.releases, thorough=True)):
                    raise CheckFailedError(
                        f"{damaged[0]} is missing or is not what the upgrade wrote.",
                        f"Delete {workspace.releases / 'books' / upgraded.folder}, and it will be made again.",
                    )
    return f"{len(names)} checked against their hashes" if names else "none yet: run `probant build`"


def _audit_log(workspace: Workspace) -> str:
    with closing(Store(workspace)) as store:
        return f"intact up to {verify(store)}" if store.exists else "empty"


def _disk(workspace: Workspace) -> str:
    """A build writes the marts and may spill, which together take a few times the largest delivery."""
    free = shutil.disk_usage(workspace.home).free
    needed = 5 * max((path.stat().st_size for path in workspace.deliveries.glob("*/rows.parquet")), default=0)
    if free < needed or not os.access(workspace.home, os.W_OK):
        cause = f"A build needs to write about {needed / _GB:.1f} GB here, and {free / _GB:.1f} GB is free."
        raise CheckFailedError(cause, "Check the folder's rights, or free some space with `probant prune`.")
    return f"{free / _GB:.1f} GB free"


def _providers(workspace: Workspace) -> str:
    settings = workspace.policy().llm
    for provider in settings.providers:
        if provider.key_variable and not os.environ.get(provider.key_variable):
            raise CheckFailedError(f"{provider.name} needs a key.", f"Set {provider.key_variable}.")
    with closing(Store(workspace)) as store:
        rejected = [told for one in settings.providers if store.exists for told in _rejections(store, one)]
    if rejected:
        next_step = "Check its address, model, vendor and key, then run `probant doctor --call-providers`."
        raise CheckFailedError(" ".join(rejected), next_step)
    return " ".join(_reach(settings, one) for one in settings.providers) or "none, so nothing leaves this machine"


def _reach(settings: Llm, provider: Provider) -> str:
    hidden = settings.hidden_from(provider)
    if "names" in hidden:
        return (
            f"{provider.name} gets no question, name, amount or document. It can word and judge answers, but cannot"
            " read questions, criticise replies or assess documents unless you set its `hide`."
        )
    if hidden:
        return (
            f"{provider.name} gets questions and answers, with names but no amounts. It can read questions, word"
            " answers and criticise replies, but cannot assess documents."
        )
    return f"{provider.name} gets questions, answers and documents, with nothing hidden, and can help with all of them."


def _rejections(store: Store, provider: Provider) -> list[str]:
    """Step by step, since a provider may take plain text and reject a schema. A trial that passed clears the past."""
    recent = calls.latest_of(store, provider.name, provider.model, _RECENT_CALLS)
    since_trial = list(takewhile(lambda call: (call.step, call.outcome) != ("doctor", calls.OK), recent))
    return [
        f"{provider.name} rejected the last `{call.step}` request, at {call.at:%Y-%m-%d %H:%M} UTC: "
        + f"{call.outcome}{f' ({call.detail})' if call.detail else ''}."
        for call in {call.step: call for call in reversed(since_trial)}.values()
        if call.was_rejected
    ]


def _providers_called(workspace: Workspace) -> str:
    """With a schema that has each construct of the real ones, and even while a provider is paused."""
    from probant.assistant.providers.asking import TEXT, as_task, list_of, object_of, one_of
    from probant.assistant.providers.models import Models, ModelsUnavailable

    settings, faults = workspace.policy().llm.model_copy(update={"pause_s": 0}), []
    schema = object_of(word=one_of("OK", ""), count={"type": ["integer", "null"]}, others=list_of(TEXT))
    messages = [as_task("Reply in JSON."), {"role": "user", "content": "give one word, no count and no others"}]
    with closing(Store(workspace)) as store:
        for provider in settings.providers:
            try:
                Models(settings, store).complete(
                    "doctor", messages, schema=schema, providers=[provider], is_checked=False, blind=messages
                )
            except ModelsUnavailable as error:
                faults.append(f"{error}.")
    if faults:
        raise CheckFailedError(" ".join(faults), "Check its address, model, vendor and key.")
    return f"{len(settings.providers)} replied: {_providers(workspace)}"
