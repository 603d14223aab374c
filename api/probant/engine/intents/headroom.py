"""The room left under every limit that a deal would meet, and the largest deal that fits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from probant.engine.compiler.scope import Scope
from probant.engine.compiler.totals import NOTHING, total_of
from probant.engine.figures import money_figure
from probant.engine.intent import STATED_ITEMS, Check, Findings, Intent, Trail, subject_of
from probant.engine.intents.large_exposures import crr_trail
from probant.engine.intents.limits import rule_trails, rule_warnings
from probant.engine.limits import wording
from probant.engine.limits.deal import Deal
from probant.engine.limits.party_rooms import party_rooms
from probant.engine.limits.rule_rooms import Room, rule_rooms
from probant.engine.limits.rules import rules_in_force
from probant.engine.notices import notice, weak_subjects
from probant.engine.quantities import quantity
from probant.engine.refusal import Refused
from probant.engine.request import Request, everyone_of
from probant.engine.subjects import Subject
from probant.engine.verdicts import WORST_FIRST, with_causes, with_excess
from probant.language.rendering import field_name, value_label
from probant.model.answer import Figure
from probant.model.policy.limit_rules import LEGAL


@dataclass
class Trial:
    """One deal against every limit."""

    deal: Deal
    rooms: list[tuple[Room, Figure]]

    @property
    def binding_first(self) -> list[tuple[Room, Figure]]:
        """A line that is over whatever the deal, and no worse for it, does not bind it."""

        def rank(pair: tuple[Room, Figure]) -> tuple[object, ...]:
            room, figure = pair
            return self.is_beside(room), WORST_FIRST.index(room.outcome), room.fits, figure.value

        return sorted(self.rooms, key=rank)

    def is_beside(self, room: Room) -> bool:
        return (
            room.after.status != "within" and room.fits > 0 and room.fits >= self.deal.amount and bool(room.after.own)
        )


@dataclass
class Trials(Findings):
    trials: tuple[Trial, ...] = ()


class Headroom(Intent):
    def retrieve(self, request: Request) -> Findings:
        totals = {subject: total_of(request.book, Scope((subject.people,))) for subject in _picked(request)}
        trials = tuple(_trial(request, subject) for subject in totals)
        figures = [figure for trial in trials for _, figure in trial.rooms]
        # Nothing of a new client can be stale, but the lines that it joins can.
        is_new = any(trial.deal.is_newcomer for trial in trials)
        overall = total_of(request.book, Scope(() if is_new else (everyone_of(list(totals)),)))
        findings = Trials(figures, overall, trials=trials)
        for trial in trials:
            if (first := trial.rooms[0][1]).name == "headroom" and trial.deal.subject.number is not None:
                findings.listed[trial.deal.subject.number] = first
        findings.warnings += weak_subjects(request, totals)
        findings.warnings += rule_warnings(request, (room.after for trial in trials for room, _ in trial.rooms))
        if findings.named("crr_headroom"):
            findings.warnings.append(notice(request, "simplified"))
        return findings

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        picked = _picked(request)
        yield sum(one.value for one in picked), total_of(request.book, Scope((everyone_of(picked),))).value

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        assert isinstance(findings, Trials)
        for trial in findings.trials:
            yield from _stated(request, trial)
        if not findings.figures:
            yield request.words.say("list.empty")
        elif request.plan.amount and len(request.subjects) > 1:
            yield request.words.say("headroom.each_alone")

    def spellings(self, request: Request, findings: Findings) -> Iterable[str]:
        assert isinstance(findings, Trials)
        yield from wording.spellings(request.words, findings.named("rule_headroom"))
        for trial in findings.trials:
            sizes = [size for _, figure in trial.rooms for size in (figure.fits, figure.may_fit) if size is not None]
            yield from (request.words.number(one, 2) for one in (trial.deal.amount, *sizes))
            yield from (*_assumptions(request, trial.deal), request.words.number(len(trial.rooms) - STATED_ITEMS))

    def trails(self, request: Request, figure: Figure, index: int) -> list[Trail]:
        """The rows that the book has. The deal is in `steps`."""
        line = [room.after for one in _picked(request) for room, _ in _trial(request, one).rooms][index]
        if line.own:
            return rule_trails(request, line)
        if line.ids == (None,):
            return []
        about = figure.model_copy(update={"key": line.ids[0]})
        subject = subject_of(request, about, "counterparty" if line.rule == "counterparty" else "group")
        assert subject
        return [crr_trail(request, about) if line.rule == LEGAL else Trail(Scope((subject.people,)))]


def _picked(request: Request) -> list[Subject]:
    """A filter only picks who is listed."""
    if not request.plan.subjects:
        return [Subject("", request.words.say("headroom.new_client"))]
    if not request.scope.filters:
        return request.subjects
    if request.plan.is_for_a_newcomer:
        raise Refused("unsupported", request.words.say("headroom.filter_on_new"))
    return [one for one in request.subjects if total_of(request.book, request.scope.narrowed(one.people)).rows_kept]


def _trial(request: Request, subject: Subject) -> Trial:
    rules = rules_in_force(request)
    deal = Deal(request, subject, {name for rule in rules if rule.result for name in rule.fields})
    rooms = []
    if not deal.is_newcomer or request.plan.is_for_a_newcomer:
        rooms = [*party_rooms(deal), *(room for rule in rules for room in rule_rooms(rule, deal))]
    if not rooms:
        raise Refused("no_data", request.words.say("refusal.no_limit_for", name=subject.name))
    rooms = [_vetted(request, room) for room in rooms]
    trial = Trial(deal, [(room, _figure(request, deal, room)) for room in rooms])
    trial.binding_first[0][1].binds = True
    return trial


def _vetted(request: Request, room: Room) -> Room:
    after = room.after.vetted(request)
    return room if after is room.after else replace(room, after=after, fits=NOTHING)


def _figure(request: Request, deal: Deal, room: Room) -> Figure:
    line = room.after
    sizes = {"fits": room.fits, "may_fit": room.may_fit}
    more: dict[str, object] = {name: deal.in_own_currency(one) for name, one in sizes.items() if one.is_finite()}
    more |= {} if deal.is_newcomer else {"key": deal.subject.key}
    value, *ends = (None if end is None else (end - line.limit) * (1 if line.is_floor else -1) for end in line.ends)
    assert value is not None
    low, high = ends if line.is_floor else reversed(ends)
    if line.own:
        steps = {"before": room.before, "after": None if line.fault else line.ends.value}
        more |= {"steps": {name: line.shown(one) for name, one in steps.items() if one is not None}}
        rooms = {"value": NOTHING if line.fault else value, "low": low, "high": high}
        return line.figure(request, "rule_headroom", **more, **{name: line.shown(one) for name, one in rooms.items()})
    is_own = line.rule == ("counterparty" if deal.is_newcomer else request.level)
    name = "crr_headroom" if line.rule == LEGAL else "headroom" if is_own else "group_headroom"
    said = {"settled_by": line.settled_by, "counted": line.exposure, "excess": line.excess(request)}
    more |= {"steps": {"net" if line.rule == LEGAL else "exposure": room.before, "deal": deal.amount or NOTHING}}
    more |= {"status": line.status, "limit": line.limit} | {key: one for key, one in said.items() if one}
    return money_figure(request, name, line.keys["group"], (value, low, high), **more)


def _stated(request: Request, trial: Trial) -> Iterator[str]:
    words, deal, ranked = request.words, trial.deal, trial.binding_first
    name = deal.subject.name if deal.is_newcomer else words.say(f"subject.{request.level}", name=deal.subject.name)
    amount = words.money(request.plan.amount or NOTHING, deal.currency)
    if deal.rate != 1:
        amount = words.say("headroom.converted", amount=amount, value=words.money(deal.amount, request.currency))
    (first, figure), has_beside = ranked[0], any(trial.is_beside(room) for room, _ in ranked)
    status = "beside" if first.after.status == "within" and has_beside and deal.amount else first.outcome
    yield words.say(
        f"headroom.{'deal' if deal.amount else 'now'}_{status}",
        subject=name,
        amount=amount,
        room=_room(request, first, figure),
    )
    for room, figure in ranked[1:STATED_ITEMS]:
        if not trial.is_beside(room):
            yield words.say("headroom.also", subject=name, room=_room(request, room, figure))
    yield from (
        words.say(f"headroom.beside_{room.after.status}", room=_room(request, room, figure))
        for room, figure in ranked[1:]
        if trial.is_beside(room)
    )
    yield from [words.say("list.more")] * (len(ranked) > STATED_ITEMS)
    yield _largest(request, trial)
    yield from _assumptions(request, deal)


def _largest(request: Request, trial: Trial) -> str:
    words, currency = request.words, trial.deal.currency
    sure, hopeful = (
        min((size for _, figure in trial.rooms if (size := getattr(figure, name)) is not None), default=None)
        for name in ("fits", "may_fit")
    )
    if sure is None:
        return words.say("headroom.any_size")
    key = "largest" if sure == hopeful else "largest_open" if hopeful is None else "largest_sure"
    amounts = {"amount": words.money(sure, currency), "most": words.money(hopeful or NOTHING, currency)}
    return words.say(f"headroom.{key}{'' if sure else '_none'}", **amounts)


def _room(request: Request, room: Room, figure: Figure) -> str:
    words = request.words
    limit, value = quantity(words, figure.limit or NOTHING, figure.unit), wording.ranged(words, figure)
    if figure.fault:
        return words.say("headroom.fault", name=wording.title(request.words, figure), cause=figure.fault.rstrip("."))
    if figure.rule:
        value = wording.ranged(words, figure, is_gap=True)
        after = quantity(words, room.after.ends.value, figure.unit)
        said = words.say(
            f"headroom.rule_{figure.bound}",
            value=value,
            limit=limit,
            name=wording.title(request.words, figure),
            after=after,
        )
        said = said if room.is_sure else words.say("headroom.may_fall", room=said)
    else:
        said = words.say(f"headroom.{figure.name}", value=value, limit=limit, group=figure.subject)
    if figure.counted is not None:
        said = words.say("verdict.counted", verdict=said, counted=words.money(figure.counted, request.currency))
    return with_excess(words, with_causes(words, said, figure.settled_by or []), figure)


def _assumptions(request: Request, deal: Deal) -> Iterator[str]:
    words, contents = request.words, request.release.contents

    def said(name: str, value: str | Decimal | date | None) -> str:
        if isinstance(value, Decimal):
            kind = contents.policy.all_fields[name].type
            text = quantity(words, value, {"fraction": "ratio", "money": request.currency}.get(kind, "number"))
        else:
            text = words.day(value) if isinstance(value, date) else value_label(name, value, contents, words.language)
        return words.say("headroom.field", name=field_name(name, contents, words.language), value=text)

    if deal.assumed:
        yield words.say("headroom.assumed", fields=words.listed(said(*one) for one in deal.assumed.items()))
    if deal.unknown:
        names = (field_name(name, contents, words.language) for name in deal.unknown)
        yield words.say("headroom.unknown", fields=words.listed(names))
    if request.plan.is_for_a_newcomer and not deal.is_newcomer:
        yield words.say("headroom.not_new", name=deal.subject.name)
