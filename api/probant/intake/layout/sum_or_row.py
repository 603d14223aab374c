"""Which of the lines that may be sums are sums, which are rows, and which the file leaves in doubt."""

from collections.abc import Callable, Collection
from decimal import Decimal

from probant.intake.layout.claims import Claim
from probant.intake.layout.lines import Kind
from probant.intake.layout.spans import Match, Spans, Stated
from probant.intake.layout.vocabulary import total_label

_NEAR = Decimal("0.1")
_DIGITS_BEYOND_CHANCE = 4
Finding = tuple[Stated, Match | None]


def sift(lines: list[Stated], spans: Callable[[], Spans]) -> "Sifting":
    """The file's own total is the judge: a reading under which all the rows add up to it is the right one."""
    found = Sifting(lines, spans())
    if found.is_settled:
        return found
    if found.flukes:
        as_rows = Sifting(lines, spans(), found.flukes)
        if as_rows.is_settled or not found.is_a_pattern:
            found = as_rows
    if found.is_settled or not found.doubts:
        return found
    aside = Sifting(lines, spans(), found.by_chance, sets_doubts_aside=True)
    if aside.judge or not (flukes := aside.flukes - found.flukes):
        return aside
    return Sifting(lines, spans(), {*found.by_chance, *flukes}, sets_doubts_aside=True)


class Sifting:
    """One reading. The lines at the positions `by_chance` stay rows, though they add up."""

    def __init__(
        self, lines: list[Stated], spans: Spans, by_chance: Collection[int] = (), sets_doubts_aside: bool = False
    ) -> None:
        self.spans, self.by_chance, self._sets_aside = spans, by_chance, sets_doubts_aside
        self.dropped: list[tuple[Kind, Claim]] = []
        self.totals: list[tuple[Stated, Match]] = []  # The totals and headings that are no rows, held or missed.
        self.doubts: list[Finding] = []
        self._count, self._has_headings = len(lines), False
        for one in self._without_headings(self._without_notes(lines)):
            self._judge(one)
        self.totals.sort(key=lambda pair: pair[0].claim.position)
        ends = self.totals[:-4:-1] + self.totals[:1]
        self.judge = next(
            (one for one, own in ends if self._is_the_whole(one) and not self._may_be_chance(one, own)), None
        )
        if self.judge:
            self._settle(self.judge.claim)

    @property
    def is_settled(self) -> bool:
        return self.judge is not None and not self.doubts

    @property
    def flukes(self) -> set[int]:
        """The positions of lines that were dropped for adding up, which a company's amount may have done."""
        return {one.claim.position for one, match in self.totals if self._may_be_chance(one, match)}

    @property
    def is_a_pattern(self) -> bool:
        held = [match for _, match in self.totals if match.holds]
        return len(held) >= max(2, self._count / 2) and any(match.rows > 1 for match in held)

    def _without_notes(self, lines: list[Stated]) -> list[Stated]:
        """From the last up, so that several notes in a row all count as last."""
        rest, notes = [], set()
        for one in reversed(lines):
            if one.claim.kind is Kind.NOTE_IF_LAST and (self.spans.is_last(one.claim) or one.claim.after in notes):
                self._drop(Kind.NOTE, one.claim)
            elif one.claim.kind in (Kind.NOTE_IF_LAST, Kind.ROW_IN_DOUBT):
                self._doubt(one, None)
                continue
            else:
                rest.append(one)
            if one.claim.kind is Kind.NOTE_IF_LAST or one.claim.label:
                notes.add(one.claim.position)
        return rest[::-1]

    def _without_headings(self, lines: list[Stated]) -> list[Stated]:
        """From the last up, so that a heading's sum leaves out the headings under it."""
        first = next((one.claim for one in lines if one.claim.label and not one.claim.has_id), None)
        totals_come_first = first is not None and first.position == 0
        rest = []
        for one in reversed(lines):
            claim = one.claim
            may_head = claim.kind is Kind.HEADING_IF_SUM or (totals_come_first and claim.is_landed and claim.label)
            spans = self.spans.below(claim) if may_head and one.amount and not claim.has_id else []
            match = self.spans.match(one, [span for span in spans if not claim.label or span[1] - span[0] > 1])
            self._has_headings |= bool(match and match.holds and match.rows > 1)
            if match and match.holds and claim.position not in self.by_chance:
                self._take(Kind.TOTAL if claim.label else Kind.HEADING, one, match)
            else:
                rest.append(one)
        return rest[::-1]

    def _judge(self, one: Stated) -> None:
        claim, spans = one.claim, self.spans
        match = spans.match(one, spans.above(claim))
        if claim.is_landed and one.amount and match and match.holds and claim.position not in self.by_chance:
            self._take(Kind.TOTAL, one, match)
            return
        may_head = claim.kind is Kind.HEADING_IF_SUM or (claim.label and spans.starts_at(claim.position))
        if (may_head or not claim.is_landed) and not (match and match.holds):
            below = spans.match(one, spans.below(claim))
            if below and (not match or below.holds or (claim.is_landed and abs(below.gap) < abs(match.gap))):
                match = below
        if not claim.is_landed:
            self.totals.append((one, match or Match(0, 0, Decimal(0), one.amount, Decimal(0))))
        elif match and one.amount and self._may_be_a_sum(one, match):
            self._doubt(one, match)
            spans.break_after(claim)

    def _may_be_a_sum(self, one: Stated, match: Match) -> bool:
        claim, is_last = one.claim, self.spans.is_last(one.claim)
        is_large, is_below = abs(one.amount) * 2 >= abs(match.found), match.start > claim.position
        if match.holds:
            return claim.is_labelled or match.rows > 1
        if claim.has_id:
            return claim.label in ("grand_total", "sure_total") or (is_last and is_near(one, match))
        if claim.label:
            return (is_large and (match.rows > 1 or not is_below)) or (is_last and claim.label != "company")
        exceeds_its_rows = is_below and match.rows > 1 and match.gap > 0
        if self._has_headings and claim.kind is Kind.HEADING_IF_SUM:
            return is_near(one, match) or exceeds_its_rows
        return claim.is_labelled and (
            is_near(one, match) or (exceeds_its_rows and self.spans.starts_at(claim.position))
        )

    def _may_be_chance(self, one: Stated, match: Match) -> bool:
        claim = one.claim
        if not claim.is_landed or not claim.name or (claim.is_labelled and not total_label(claim.name)):
            return False
        if claim.is_plainly_a_total and match.rows > 1 and (claim.position == 0 or self.spans.is_last(claim)):
            return False
        digits = len(one.amount.normalize().as_tuple().digits)
        return match.rows < 2 or match.is_rough or digits < _DIGITS_BEYOND_CHANCE

    def _is_the_whole(self, one: Stated) -> bool:
        match = self.spans.match(one, [(0, self.spans.rows)]) if one.claim.label or not one.claim.name else None
        return match is not None and match.holds

    def _settle(self, judge: Claim) -> None:
        """Lines that were set aside are no rows if the total covers them. Those that were counted are rows."""
        covered = [one.claim for one, _ in self.doubts if one.claim.position < judge.position or not judge.position]
        self.dropped += [(Kind.TOTAL if claim.label else Kind.NOTE, claim) for claim in covered if self._sets_aside]
        self.doubts = [pair for pair in self.doubts if self._sets_aside and pair[0].claim not in covered]

    def _take(self, kind: Kind, one: Stated, match: Match) -> None:
        self._drop(kind, one.claim)
        self.totals.append((one, match))
        if kind is Kind.TOTAL and match.end <= one.claim.position:
            self.spans.break_after(one.claim)

    def _drop(self, kind: Kind, claim: Claim) -> None:
        self.spans.drop(claim)
        self.dropped.append((kind, claim))

    def _doubt(self, one: Stated, match: Match | None) -> None:
        self.doubts.append((one, match))
        if self._sets_aside:
            self.spans.drop(one.claim)


def is_near(one: Stated, match: Match) -> bool:
    return match.rows > 1 and abs(match.gap) <= abs(one.amount) * _NEAR
