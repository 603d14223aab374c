"""An entry of the audit log, in a line or two."""

from typing import Any

from probant.model.errors import ProbantError
from probant.store.audit import Entry
from probant.web.ui import formats
from probant.web.ui.labels import correction
from probant.web.ui.messages import told
from probant.web.ui.policy_labels import change_line
from probant.web.ui.texts import t

TOPICS = {
    "data": ("load", "withdrawal", "retirement", "resumption", "build", "rollback", "prune", "upgrade"),
    "corrections": (
        *("correction", "correction_approved", "correction_withdrawn"),
        *("withdrawal_asked", "withdrawal_rejected"),
    ),
    "policy": (
        *("policy_edit", "policy_edit_approved", "policy_edit_rejected"),
        *("excess", "excess_approved", "excess_withdrawn"),
    ),
    "reports": ("report", "signoff", "audit_export", "publish_begun", "publish"),
    "access": ("token_created", "token_revoked", "signed_in", "answer_sharing"),
}


def details(entry: Entry) -> list[str]:
    try:
        content = entry.content()
        return [str(one) for one in (*_subject(entry.kind, content), content.get("reason"), content.get("note")) if one]
    except ProbantError as error:  # It was altered, or no release is there to name a counterparty.
        return [told(error)]


def _subject(kind: str, content: dict[str, Any]) -> list[object]:
    match kind:
        case "load":
            return [_joined(*one.get("files", {}).values(), *_place(one)) for one in content.get("deliveries", [])]
        case "correction":
            place = content.get("row_id") and t("rows.line", line=content["row_id"].rpartition(":")[2])
            return [_joined(correction(content), place)]
        case "policy_edit":
            return [change_line(one["key"], one["before"], one["value"]) for one in content["changes"]]
        case "excess":
            rule = content["rule"] if content["plan"] else t(f"base.{content['rule']}")
            return [_joined(rule, *content["keys"].values(), content["owner"], formats.day(content["until"]))]
        case "rollback":
            return [f"{content['from']} → {content['to']}"]
    role = content.get("role") and t(f"access.{content['role']}")
    only = (f"{name} = {', '.join(values)}" for name, values in content.get("only", {}).items())
    return [_joined(content.get("name"), role, *only, content.get("delivery"), content.get("to"), *_place(content))]


def _place(content: dict[str, Any]) -> list[object]:
    return [content.get("source"), content.get("date") and formats.day(content["date"])]


def _joined(*parts: object) -> str:
    return " · ".join(str(one) for one in parts if one)
