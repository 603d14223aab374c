"""Names that merge only by the client number beside them. It may be a slip, or another system's number."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from probant.book.build.party import Party, are_alike
from probant.model.folding import split_legal_form, squash

Lists = Callable[[], Iterable[list[Party]]]
_TELLING_LETTERS = 3


def strays_of(suspects: Iterable[tuple[str, Party]], earlier_lists: Lists) -> dict[tuple[str, Party], Party]:
    """A party with no rows, for each folded name that no list bears out for the holder of its number."""

    @cache
    def earlier_names() -> set[tuple[str | None, str]]:
        return {
            (one.client_id, squash(name)) for parties in earlier_lists() for one in parties for name in one.spellings
        }

    parties: dict[str, Party] = {}
    return {
        (name, holder): parties.setdefault(squash(name), Party("", [name], labels=Counter()))
        for name, holder in suspects
        if not any(_is_akin(name, known) for known in holder.listed_spellings)
        and (holder.client_id, squash(name)) not in earlier_names()
    }


def _is_akin(name: str, known: str) -> bool:
    """With the number to vouch for it, a short form will do: some of the words, their starts, or initials."""
    ours, theirs = (split_legal_form(one)[0].split(" ") for one in (name, known))
    for short, full in ((ours, theirs), (theirs, ours)):
        starts = len(short[0]) >= _TELLING_LETTERS and len(short) <= len(full) and all(map(str.startswith, full, short))
        if starts or set(short) <= set(full) or "".join(short) in _initials(full):
            return True
    return are_alike(name, known)


def _initials(words: list[str]) -> list[str]:
    letters = [word[:1] for word in words]
    return ["".join(letters), "".join(word[0] for word in words if word[2:]), "".join([words[0], *letters[1:]])]
