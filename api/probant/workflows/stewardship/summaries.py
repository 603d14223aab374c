"""Decisions in words, for the ledger, the pages and the pack."""

from probant.model.plan import Language
from probant.store.corrections import Change
from probant.workflows.stewardship.doubts.doubt import doubt_words, field_word
from probant.workflows.stewardship.names import name_key


def ruling_text(ruling: Change, language: Language) -> str:
    if ruling.cells and ruling.date:
        cells = ", ".join(f"{field_word(name, language)} {text}" for name, text in ruling.cells.items())
        words = doubt_words(language)
        return words.say("ruling.add", cells=cells, source=ruling.source, date=words.day(ruling.date))
    if ruling.text:
        words, field = doubt_words(language), ruling.field or ""
        value = ruling.value if language == "en" else words.label(field, ruling.value)
        return words.say("ruling.map_value", field=field_word(field, language), text=ruling.text, value=value)
    kind = "twins" if ruling.kind == "distinct" and not ruling.other_source else ruling.kind
    slots = ruling.model_dump(include={"source", "other_source", "deal"})
    return doubt_words(language).say(f"ruling.{kind}{'_deal' * bool(ruling.deal)}", **slots)


def other_side(decision: Change, name_now: str | None, language: Language) -> str:
    """Who a name is, or is not. Between namesakes, that takes their numbers."""
    bearer, target = decision.bearer, decision.target
    if not target or name_key(target.name or "") != name_key(decision.name or ""):
        return name_now or (target and target.name) or decision.counterparty or ""
    words = doubt_words(language)
    codes = [one.client_id or one.lei or words.say("ruling.no_id") for one in (bearer, target) if one]
    return words.say("ruling.one_under", ids=words.listed(codes)) if bearer else words.say("ruling.one")
