"""The `[llm]` table: which language models may be called, and on what terms."""

import ipaddress
import json
from decimal import Decimal
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, StringConstraints, model_validator

from probant.model.policy.section import Section

KNOWN_ADDRESSES = {
    "anthropic": "https://api.anthropic.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "groq": "https://api.groq.com/openai/v1",
    "mistral": "https://api.mistral.ai/v1",
    "ollama": "http://localhost:11434/v1",
    "openai": "https://api.openai.com/v1",
}
Address = Annotated[str, StringConstraints(pattern=r"^https?://[^\s/@?#]+(/[^\s?#]*)?$")]
Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Dollars = Annotated[Decimal, Field(ge=0, lt=10**9)]
Hidden = Literal["names", "amounts"]


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Price(Section):
    """US dollars per million tokens."""

    input: Dollars
    output: Dollars
    cached: Dollars | None = None


class Provider(Section):
    name: Name
    model: Name
    base_url: Address | None = None  # Any address that takes OpenAI's chat completions.
    api_key_env: Variable | None = None  # Unset, NAME_API_KEY, which goes only to that vendor's own address.
    # Whose habits and prices the address has, where the name does not say it.
    vendor: Literal["anthropic", "gemini", "groq", "mistral", "ollama", "openai"] | None = None
    max_tokens: Annotated[int, Field(ge=1)] = 2000  # A reasoning model's thoughts count against it.
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    price: Price | None = None
    hide: list[Hidden] | None = None

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if self.base_url is None and self.kind is None:
            raise ValueError(f"it needs a base_url, or one of the names {', '.join(KNOWN_ADDRESSES)}")
        return self

    @property
    def kind(self) -> str | None:
        return self.vendor or (self.name.lower() if self.name.lower() in KNOWN_ADDRESSES else None)

    @property
    def address(self) -> str:
        return (self.base_url or KNOWN_ADDRESSES[self.kind or ""]).rstrip("/")

    @property
    def is_local(self) -> bool:
        """Ollama listens on loopback for its hosted models too."""
        return is_loopback(self.address) and not self.model.endswith(("-cloud", ":cloud"))

    @property
    def key_variable(self) -> str | None:
        """A vendor's usual key goes to that vendor's own address, and to no other."""
        is_hosted = self.kind != "ollama" and self.address == KNOWN_ADDRESSES.get(self.kind or "")
        return self.api_key_env or (f"{self.kind}_API_KEY".upper() if is_hosted else None)


class Llm(Section):
    providers: list[Provider] = []
    timeout_s: Annotated[float, Field(gt=0, le=600)] = 8  # For all the calls of one answer or ticket.
    reading: bool = True
    wording: bool = True
    judge: bool = False  # A second call checks each wording.
    hide: list[Hidden] | None = None
    daily_cap_usd: Dollars | None = None  # By UTC day. Calls under way may overshoot it.
    pause_after: Annotated[int, Field(ge=1, le=100)] = 3  # So many failures in a row pause a provider for `pause_s`.
    pause_s: Annotated[float, Field(ge=0, le=86_400)] = 60

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({provider.name for provider in self.providers}) < len(self.providers):
            raise ValueError("two providers have one name; rename one, and give it a `vendor`")
        return self

    def hidden_from(self, provider: Provider) -> list[Hidden]:
        by_default: list[Hidden] = [] if provider.is_local else ["names", "amounts"]
        return next(hide for hide in (provider.hide, self.hide, by_default) if hide is not None)

    def hides_by_default(self, provider: Provider) -> bool:
        return provider.hide is None and self.hide is None and not provider.is_local

    def for_documents(self) -> "Llm":
        """A document cannot be read with its names and amounts hidden, so it goes only where nothing is."""
        return self.model_copy(update={"providers": [one for one in self.providers if not self.hidden_from(one)]})

    def as_toml(self) -> str:
        """The table, to add to another workspace's policy."""
        keys = self.model_dump(mode="json", exclude_defaults=True)
        return "\n[llm]\n" + "".join(f"{key} = {_inline(value)}\n" for key, value in keys.items())


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_inline(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)
