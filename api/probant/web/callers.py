"""Telling who calls: a token's holder, a signed-in browser, a proxy's user, or this machine's while no token exists."""

import hmac
import ipaddress
import re
import threading
import time
from collections.abc import Mapping
from typing import NamedTuple

from werkzeug.http import parse_cookie

from probant.model.clearance import WHOLE_BOOK, Clearance
from probant.model.policy.access import ROLES, Access, Role
from probant.store.database import Store
from probant.store.tokens import LEASE_S, Keys, Token, digest_of, moment, read_keys
from probant.web.problems import RequestError

COOKIE = "probant_session"
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)]|([^:\[\]]+))(?::[0-9]{1,5})?")


class Caller(NamedTuple):
    name: str
    role: Role
    clearance: Clearance = WHOLE_BOOK
    csrf_token: str = ""  # Set where a browser sends the credential by itself, so that a change must show this too.
    has_session: bool = False

    def holds(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


LOCAL_CALLER = Caller("local", "admin")


class Doorkeeper:
    """Knows callers from a copy of the store's keys, which `refresh` must renew once it `is_stale`."""

    def __init__(self, store: Store, policy: Access) -> None:
        self.store, self.policy = store, policy
        self._keys = Keys({}, {}, "")
        self._read_at = -float("inf")
        self._reading = threading.Lock()
        self._is_closed = policy.proxy is not None

    @property
    def is_stale(self) -> bool:
        return time.monotonic() - self._read_at >= LEASE_S

    def refresh(self) -> None:
        with self._reading:
            if self.is_stale:
                started = time.monotonic()
                if self._is_closed or self.store.exists:
                    self._keys = read_keys(self.store)
                self._is_closed |= bool(self._keys.tokens)  # For good, even if the store is lost.
                self._read_at = started

    def identify(self, headers: Mapping[str, str], address: str | None) -> Caller | None:
        """None for a stranger. A token that is shown decides alone, even a wrong one."""
        if not self._is_closed:
            return _local_caller(headers.get("host", "").lower(), address)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            token = self._keys.tokens.get(digest_of(secret.strip()))
            return Caller(token.name, token.role, token.clearance) if token and token.state == "active" else None
        return self._proxy_user(headers, address) or self._browser(headers)

    def _browser(self, headers: Mapping[str, str]) -> Caller | None:
        secret = parse_cookie(headers.get("cookie", "")).get(COOKIE, "")
        token, ends_at = self._keys.sessions.get(digest_of(secret), (None, ""))
        if token is None or token.state != "active" or ends_at <= moment():
            return None
        return Caller(token.name, token.role, token.clearance, self._sign(f"session {secret}"), has_session=True)

    def _proxy_user(self, headers: Mapping[str, str], address: str | None) -> Caller | None:
        proxy = self.policy.proxy
        if proxy is None or address is None or not any(_ip(address) in network for network in proxy.addresses):
            return None
        user = headers.get(proxy.user_header.lower(), "").encode("latin-1").decode("utf-8", "replace").strip()
        return Caller(user, proxy.role_of(user), proxy.clearance_of(user), self._sign(f"user {user}")) if user else None

    def _sign(self, text: str) -> str:
        return hmac.digest(self._keys.signing_key.encode(), text.encode(), "sha256").hex()


def active_token(store: Store, secret: str) -> Token | None:
    token = read_keys(store).tokens.get(digest_of(secret.strip())) if store.exists else None
    return token if token and token.state == "active" else None


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or _ip(host).is_loopback
    except ValueError:
        return False


def _ip(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    parsed = ipaddress.ip_address(address)
    return (parsed.ipv4_mapped or parsed) if isinstance(parsed, ipaddress.IPv6Address) else parsed


def _local_caller(host: str, address: str | None) -> Caller:
    """Whoever is on this machine is trusted, but not a page from elsewhere whose name now points here."""
    parts = _HOST.fullmatch(host)
    if not parts or not is_loopback(parts[1] or parts[2]) or not is_loopback(address or "localhost"):
        raise RequestError(421, "This server answers only to this machine's own names.", "Call it as localhost.")
    return LOCAL_CALLER
