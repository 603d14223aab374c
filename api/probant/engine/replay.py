"""Working a past answer out again, from its release's rows."""

from pydantic import BaseModel

from probant.model.answer import Answer, Figure

_NOT_COMPARED = {"evidence", "excess", "early_warning", "label", "fault"}  # Wording, and what no release freezes.


class Replay(BaseModel):
    matches: bool
    differences: list[str]


def compare(stored: Answer, again: Answer) -> Replay:
    """Wording may improve between versions; decisions and figures may not move."""
    differences = []
    outcomes = [one.refusal.code if one.refusal else one.decision for one in (stored, again)]
    if outcomes[0] != outcomes[1]:
        differences.append(f"It was {outcomes[0]}, and is now {outcomes[1]}.")
    elif len(stored.figures) != len(again.figures):
        differences.append(f"It had {len(stored.figures)} figures, and now has {len(again.figures)}.")
    else:
        for before, now in zip(stored.figures, again.figures, strict=True):
            differences += _differences(before, now)
    return Replay(matches=not differences, differences=differences)


def _differences(before: Figure, now: Figure) -> list[str]:
    title = f"{before.name} of {before.subject}" if before.subject else before.name
    return [
        f"{title}: {field} was {getattr(before, field)}, and is now {getattr(now, field)}."
        for field in sorted(before.model_fields_set - _NOT_COMPARED)
        if getattr(before, field) != getattr(now, field)
    ]
