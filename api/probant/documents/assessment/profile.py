"""Profiles: TOML files that say what to look for. A workspace's own hide the shipped ones of the same name."""

import hashlib
import tomllib
from collections.abc import Iterator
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
UNRELATED = "unrelated"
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


class Criterion(_Strict):
    id: str = Field(pattern=r"^[a-z0-9_-]{1,60}$")
    title: Wording
    text: Wording = Field(description="The profile's side of the evidence.")
    weight: float = Field(default=1, gt=0, le=1000)
    essential: bool = Field(default=False, description="No document passes without it.")
    any_is_enough: bool = Field(default=False, description="Its cues are alternatives: one outweighs any denial.")
    cues: list[str] = Field(default=[], description="For it where stated, against it where denied.")
    binds: list[str] = Field(default=[], description="Whom a clause must bind to meet it, and how: `tenant may`.")
    unless: list[str] = Field(default=[], description="Make a grant a mention, in its sentence or its heading.")
    needs: list[str] = Field(default=[], description="A sentence with none of them is only a mention.")
    plain: list[str] = Field(default=[], description="Wording that takes nothing from a grant.")
    named_by: list[str] = Field(default=[], description="A sentence with one, or with a cue, may qualify a grant.")
    boilerplate: list[str] = Field(default=[], description="A sentence with one names it, and qualifies no grant.")
    open_ended: bool = Field(default=False, description="A grant may name things that no example does.")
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
    plain: list[str] = Field(default=[], description="As a criterion's, for all of them.")
    ordinary: str = Field(default="", description="Words that a grant may hold, unless it is essential.")
    boilerplate: list[str] = Field(default=[], description="Subjects that qualify no grant beside them.")
    unrelated: list[str] = Field(default=[], description="Sentences that such documents hold, and that meet nothing.")
    binds: list[str] = Field(default=[], description="For each criterion that has none.")
    learns_from: list[Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]] = Field(default=[], description="Folders.")
    clauses: list[tuple[str, str]] = Field(default=[], exclude=True)  # Their files: each name, and its text.
    clauses_sha256: str | None = Field(default=None, description="Of the example clauses in those folders.")
    criteria: list[Criterion] = Field(min_length=1, max_length=200)

    def binds_of(self, criterion: Criterion) -> list[str]:
        return criterion.binds or self.binds

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if len({one.id for one in self.criteria}) < len(self.criteria):
            raise ValueError("two criteria share an id")
        for cue in (
            *self.unless,
            *self.plain,
            *self.boilerplate,
            *(f"${name}" for name in [*self.parties, *self.words]),
        ):
            compile_cue(cue, self.words)
        for one in self.criteria:
            for binding in self.binds_of(one):
                who, _, how = binding.partition(" ")
                if who not in (*self.parties, ANY) or how not in ("must", "may", "must_not"):
                    raise ValueError(f"in {one.id}, {binding[:60]!r} is not a party or *, then must, may or must_not")
            units = [one.amount.unit] if one.amount else []
            guards = [*one.weak, *one.ignore, *one.unless, *one.needs, *one.plain, *one.named_by, *one.boilerplate]
            for cue in (*one.cues, *one.if_denied, *one.against, *guards, *units):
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
    return read_profile(files[name], workspace.home / "profiles")


def read_profile(path: Path, own: Path | None = None) -> Profile:
    """Its examples are the shipped ones, then those beside it, then those under `own`."""
    profile = _without_clauses(path)
    places = dict.fromkeys(one.resolve() for one in (SHIPPED, path.parent, own or SHIPPED))
    clauses = [one for name in profile.learns_from for one in _clauses(profile, [place / name for place in places])]
    digest = hashlib.sha256("\0".join(text for file in clauses for text in file).encode()).hexdigest()
    return profile.model_copy(update={"clauses": clauses, "clauses_sha256": digest if clauses else None})


def _clauses(profile: Profile, folders: list[Path]) -> Iterator[tuple[str, str]]:
    names = [*(one.id for one in profile.criteria), UNRELATED]
    files = [file for folder in folders for file in sorted(folder.glob("*.txt"))]
    if not files:
        raise InputError(f"There is no example clause in {folders[-1]}.", "See docs/documents.md.")
    for file in files:
        if file.stem not in names and SHIPPED.resolve() not in file.parents:  # A copy may drop a shipped criterion.
            raise InputError(f"{file} is named after no criterion.", f"Name one of: {', '.join(names)}.")
        try:
            yield file.stem, decode(file.read_bytes())
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.", "Mend it there.") from None
        except UndecodableError as error:
            raise InputError(f"{file}: {error.cause}", error.next_step) from None


def _without_clauses(path: Path) -> Profile:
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
