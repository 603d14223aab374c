"""Profiles: TOML files that say what to look for. A workspace's own hide the shipped ones of the same name."""

import tomllib
from pathlib import Path
from string import Template
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from probant.documents.assessment.cues import compile_cue
from probant.model.decoding import UndecodableError, decode
from probant.model.errors import InputError, NotFoundError
from probant.model.plan import Language
from probant.store.workspace import Workspace

SHIPPED = Path(__file__).with_name("profiles")
ANY = "*"
_SLOTS = {"title", "text", "quote"}


def _in_both(text: object) -> object:
    return {"en": text, "fr": text} if isinstance(text, str) else text


Wording = Annotated[dict[Language, Annotated[str, Field(min_length=1)]], BeforeValidator(_in_both), Field(min_length=2)]
Score = Annotated[int, Field(ge=0, le=100)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Amount(_Strict):
    """Bounds on the number before a unit, in a clause that a cue matches."""

    unit: str
    at_least: float = 0
    at_most: float | None = None


class Grant(_Strict):
    """Who must, may or must not do what. Each value is a cue."""

    who: str = Field(description="One of the profile's parties, or the words for a thing.")
    must: str | None = None
    may: str | None = None
    must_not: str | None = None
    when: str | None = Field(default=None, description="In the sentence or its heading.")
    under: str | None = Field(default=None, description="In the heading.")
    near: str | None = Field(default=None, description="In the sentence, or one next to it.")
    signs: str | None = Field(default=None, description="Parts of which `enough` must be in the sentence or heading.")
    enough: int = Field(default=3, ge=1)

    @model_validator(mode="after")
    def _has_one_mode(self) -> Self:
        if [self.must, self.may, self.must_not].count(None) != 2 or "+" in self.who:
            raise ValueError("a grant has one of must, may and must_not, and no + in who")
        return self

    @property
    def mode(self) -> Literal["must", "may", "must_not"]:
        return "must" if self.must else "may" if self.may else "must_not"

    @property
    def topic(self) -> str:
        return self.must or self.may or self.must_not or ""


class Criterion(_Strict):
    id: str = Field(pattern=r"^[a-z0-9_-]{1,60}$")
    title: Wording
    text: Wording = Field(description="The profile's side of the evidence.")
    weight: float = Field(default=1, gt=0, le=1000)
    essential: bool = Field(default=False, description="No document passes without it.")
    any_is_enough: bool = Field(default=False, description="Its cues are alternatives: one outweighs any denial.")
    cues: list[str] = Field(default=[], description="For it where stated, against it where denied.")
    grants: list[Grant] = Field(default=[], description="With any, only these meet it, and a cue is a mention.")
    unless: list[str] = Field(default=[], description="Make a grant a mention, in its sentence or its heading.")
    despite: list[str] = Field(default=[], description="Lift the criterion's `unless`.")
    if_denied: list[str] = Field(default=[], description="For it where denied.")
    against: list[str] = Field(default=[], description="Against it where stated.")
    weak: list[str] = Field(default=[], description="Make a clause count for half.")
    ignore: list[str] = Field(default=[], description="Phrases that only look like a cue.")
    amount: Amount | None = None
    examples: list[str] = []
    counter_examples: list[str] = []


class NoteForm(_Strict):
    purpose: str = Field(default="A short summary for whoever decides.", description="For a language model.")
    opening: Wording = {"en": "Points met:", "fr": "Points satisfaits :"}
    met: Wording = {"en": "$title: “$quote”", "fr": "$title : « $quote »"}
    gap: Wording = {"en": "Not established: $title.", "fr": "Non établi : $title."}
    review: Wording = {"en": "To review: $title.", "fr": "À vérifier : $title."}
    gaps_opening: Wording = {
        "en": "The document does not pass as it stands.",
        "fr": "En l'état, le document ne passe pas.",
    }
    lists_gaps: bool = True
    lines: int = Field(default=3, ge=1, le=20, description="The most criteria that are quoted.")

    @field_validator("met", "gap", "review")
    @classmethod
    def _known_slots(cls, wording: dict[Language, str]) -> dict[Language, str]:
        for template in map(Template, wording.values()):
            if not template.is_valid() or set(template.get_identifiers()) - _SLOTS:
                raise ValueError("only $title, $text and $quote can be filled in")
        return wording


class Profile(_Strict):
    format: Literal[1]
    name: str
    version: int = Field(ge=1)
    title: Wording
    threshold: Score
    cap: Score = 0
    note: NoteForm = NoteForm()
    words: dict[str, str] = {}
    parties: list[str] = Field(default=[], description="The lists of `words` that name a party.")
    unless: list[str] = Field(default=[], description="As a criterion's, for all of them.")
    unrelated: list[str] = Field(default=[], description="Sentences that such documents hold, and that meet nothing.")
    criteria: list[Criterion] = Field(min_length=1, max_length=200)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if len({one.id for one in self.criteria}) < len(self.criteria):
            raise ValueError("two criteria share an id")
        for cue in (*self.unless, *(f"${name}" for name in [*self.parties, *self.words])):
            compile_cue(cue, self.words)
        for one in self.criteria:
            given = [cue for grant in one.grants for cue in grant.model_dump(exclude={"enough"}).values() if cue]
            granted = [cue for cue in (cue.removesuffix(f"| {ANY}") for cue in given) if cue != ANY]
            units = [one.amount.unit] if one.amount else []
            for cue in (
                *one.cues,
                *one.if_denied,
                *one.against,
                *one.weak,
                *one.ignore,
                *one.unless,
                *one.despite,
                *granted,
                *units,
            ):
                try:
                    compile_cue(cue, self.words)
                except ValueError as error:
                    raise ValueError(f"in {one.id}, {error}") from None
        return self


def profile_files(workspace: Workspace) -> dict[str, Path]:
    folders = (SHIPPED, workspace.home / "profiles")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def profile_named(workspace: Workspace, name: str) -> Profile:
    files = profile_files(workspace)
    if name not in files:
        raise NotFoundError(f"No profile is named {name[:80]!r}.", f"The profiles are: {', '.join(files)}.")
    return read_profile(files[name])


def read_profile(path: Path) -> Profile:
    try:
        return Profile.model_validate({**tomllib.loads(decode(path.read_bytes())), "name": path.stem})
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.", "Give a profile's name or file.") from None
    except ValidationError as error:
        raise InputError(f"{path} is not a valid profile: {_first_fault(error)}.", "See docs/documents.md.") from None
    except UndecodableError as error:
        raise InputError(f"{path}: {error.cause}", error.next_step) from None
    except ValueError as error:
        raise InputError(f"{path} is not TOML: {error}.", "Mend it there.") from None


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    return f"{place}: {fault['msg']}" if place else fault["msg"].removeprefix("Value error, ")
