"""Zendesk and Intercom: their signatures, their events, and their internal notes."""

import base64
import hashlib
import hmac
import html
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from html.parser import HTMLParser
from typing import Any

from probant.assistant.providers.deadline import Deadline
from probant.assistant.providers.transport import send
from probant.model.errors import InputError
from probant.model.policy import helpdesk
from probant.store.tickets import Event

TIMEOUT_S = 20
_INTERCOM_VERSION = "2.16"


class Helpdesk(ABC):
    name: str

    @abstractmethod
    def is_signed(self, headers: Mapping[str, str], body: bytes) -> bool: ...

    @abstractmethod
    def event_in(self, payload: dict[str, Any], body: bytes) -> Event | None:
        """None for all but a user's own public message, or Probant would answer its notes."""

    @abstractmethod
    def notes(self, thread: str) -> list[str]: ...

    @abstractmethod
    def add_note(self, thread: str, text: str) -> None: ...


class Zendesk(Helpdesk):
    name = "zendesk"

    def __init__(self, settings: helpdesk.Zendesk) -> None:
        self._address, self._signing_key = settings.base_url.rstrip("/"), _secret(settings.webhook_secret_env).encode()
        self._client = {"client_id": settings.client_id, "client_secret": _secret(settings.client_secret_env)}

    def is_signed(self, headers: Mapping[str, str], body: bytes) -> bool:
        timestamp = headers.get("X-Zendesk-Webhook-Signature-Timestamp", "")
        digest = hmac.digest(self._signing_key, timestamp.encode() + body, "sha256")
        return hmac.compare_digest(base64.b64encode(digest), headers.get("X-Zendesk-Webhook-Signature", "").encode())

    def event_in(self, payload: dict[str, Any], body: bytes) -> Event | None:
        kind, detail = payload.get("type"), payload.get("detail", {})
        if kind is None:  # A trigger, with the template of docs/models.md.
            thread, title, text = payload["ticket_id"], payload.get("title"), payload["text"]
        elif kind == "zen:event-type:ticket.created" and detail.get("is_public") is not False:
            thread, title, text = detail["id"], detail.get("subject"), detail["description"]
        elif kind == "zen:event-type:ticket.comment_added" and _is_from_a_user(payload["event"]["comment"]):
            thread, title, text = detail["id"], detail.get("subject"), payload["event"]["comment"]["body"]
        else:
            return None
        return _event(self.name, payload.get("id"), body, thread, title, text)

    def notes(self, thread: str) -> list[str]:
        comments = self._call("GET", f"tickets/{thread}/comments.json?sort_order=desc")["comments"]
        return [str(comment.get("body")) for comment in comments]

    def add_note(self, thread: str, text: str) -> None:
        self._call(
            "PUT", f"tickets/{thread}.json", {"ticket": {"comment": {"html_body": _html(text), "public": False}}}
        )

    def _call(self, method: str, path: str, body: Any = None) -> Any:
        """A token expires, so each call gets a new one."""
        deadline = Deadline.after(TIMEOUT_S)
        grant = {"grant_type": "client_credentials", "scope": "read write", **self._client}
        token = send("POST", f"{self._address}/oauth/tokens", grant, {}, deadline)["access_token"]
        return send(method, f"{self._address}/api/v2/{path}", body, {"Authorization": f"Bearer {token}"}, deadline)


class Intercom(Helpdesk):
    name = "intercom"

    def __init__(self, settings: helpdesk.Intercom) -> None:
        self._settings, self._signing_key = settings, _secret(settings.webhook_secret_env).encode()
        self._headers = {
            "Authorization": f"Bearer {_secret(settings.token_env)}",
            "Intercom-Version": _INTERCOM_VERSION,
            "Accept": "application/json",
        }

    def is_signed(self, headers: Mapping[str, str], body: bytes) -> bool:
        expected = f"sha1={hmac.digest(self._signing_key, body, 'sha1').hex()}"
        return hmac.compare_digest(expected.encode(), headers.get("X-Hub-Signature", "").encode())

    def event_in(self, payload: dict[str, Any], body: bytes) -> Event | None:
        if payload["topic"] not in ("conversation.user.created", "conversation.user.replied"):
            return None
        item = payload["data"]["item"]
        source = item.get("source") or {}
        message = source if payload["topic"].endswith("created") else _parts(item)[-1]
        if (message.get("author") or {}).get("type") in ("admin", "bot", "team"):
            return None
        return _event(self.name, payload["id"], body, item["id"], _text(source.get("subject")), _text(message["body"]))

    def notes(self, thread: str) -> list[str]:
        return [str(part.get("body")) for part in _parts(self._call("GET", thread))]

    def add_note(self, thread: str, text: str) -> None:
        note = {"type": "admin", "admin_id": self._settings.admin_id, "message_type": "note", "body": _html(text)}
        self._call("POST", f"{thread}/reply", note)

    def _call(self, method: str, path: str, body: Any = None) -> Any:
        url = f"{self._settings.base_url.rstrip('/')}/conversations/{path}"
        return send(method, url, body, self._headers, Deadline.after(TIMEOUT_S))


def helpdesks_of(settings: helpdesk.Helpdesk) -> dict[str, Helpdesk]:
    found = (settings.zendesk and Zendesk(settings.zendesk), settings.intercom and Intercom(settings.intercom))
    return {one.name: one for one in found if one}


def _secret(variable: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    raise InputError(f"[helpdesk] needs a secret in {variable}, which is not set.", "Set it, or remove that helpdesk.")


def _event(source: str, event_id: Any, body: bytes, thread: Any, title: Any, text: Any) -> Event | None:
    """An event with no id is known by its body, which is signed. The thread goes into an address."""
    if not (str(thread).isascii() and str(thread).isalnum()):
        raise ValueError("the ticket's id is not made of letters and digits")
    known_as = _storable(event_id)[:200] or hashlib.sha256(body).hexdigest()
    return Event(source, known_as, str(thread), _storable(title), _storable(text)) if _storable(text) else None


def _storable(text: Any) -> str:
    return str(text or "").encode("utf-8", "replace").decode().replace("\0", "").strip()


def _is_from_a_user(comment: dict[str, Any]) -> bool:
    return comment.get("is_public") is True and not comment["author"].get("is_staff")


def _parts(conversation: dict[str, Any]) -> list[dict[str, Any]]:
    return list(conversation["conversation_parts"]["conversation_parts"])


def _html(text: str) -> str:
    return "".join(f"<p>{html.escape(part).replace(chr(10), '<br>')}</p>" for part in text.split("\n\n"))


class _Text(HTMLParser):
    text = ""

    def handle_data(self, data: str) -> None:
        self.text += data

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.text += {"p": "\n\n", "div": "\n\n", "li": "\n\n", "br": "\n"}.get(tag, "")


def _text(markup: str | None) -> str:
    parser = _Text()
    parser.feed(markup or "")
    parser.close()
    return parser.text
