import re
from datetime import UTC, datetime, timedelta

from sqlalchemy import update

from probant.book.catalog import read_catalog
from probant.store.answer_search import search_answers
from probant.store.tables import entries
from probant.web.gate import Caller


def test_answers_are_found_whatever_the_accents_and_page_by_page(desk):
    ids = [desk.ask(question, user="ana").id for question in ("Exposition sur Boréal Énergie", "Total", "Weather?")]

    def found(text="", **more):
        return [ids.index(one.answer.id) for one in search_answers(desk.store, text, **more)]

    assert found("ENERGIE boreal") == [0]
    assert found(ids[1]) == [1]
    assert found("truncated") == []  # A key of the stored answer, and none of its words.
    assert found(decision="refused") == [2]
    assert found(before=search_answers(desk.store, limit=1)[0].seq, limit=1) == [1]


def test_a_reader_finds_only_their_own_questions(desk, steward, visit):
    desk.ask("Exposure to Calder Mills", user="ana")
    assert "Calder" in steward.get("/audit?user=ana")
    assert "Calder" not in visit(desk, Caller("bo", "reader")).get("/audit?user=ana")


def test_verifying_names_an_altered_entry(desk, steward):
    assert "The chain is intact." in steward.post("/audit")
    with desk.store.write() as connection:
        for (trigger,) in connection.exec_driver_sql("select name from sqlite_master where type = 'trigger'").all():
            connection.exec_driver_sql(f"drop trigger {trigger}")
        connection.execute(update(entries).where(entries.c.seq == 2).values(actor="another"))
    assert "The chain is broken. Audit entry 2" in steward.post("/audit")


def test_the_log_lists_changes_with_their_reasons_by_day(desk, steward, visit):
    steward.post(
        "/data/review", action="set", row="march.csv:3", field="amount", value="200", reason="Why", author="Cy"
    )
    assert "Delivered as about 200 Avenir Bail · A2 · 31 Mar 2026" in steward.get("/data/corrections")
    delivery = read_catalog(desk.workspace).deliveries[0].id
    assert re.search(
        "By Cy on .*: Wrong list", steward.post(f"/data/deliveries/{delivery}/withdrawal", reason="Wrong list")
    )
    desk.ask("Exposure to Calder Mills", user="ana")
    today = datetime.now(UTC).date()
    text = steward.get(f"/audit/events?to={today}")
    assert all(one in text for one in ("march.csv", "Amount set to 200", "Wrong list")) and "Calder" not in text
    assert "march.csv" not in steward.get("/audit/events?user=Cy&topic=data")
    assert "No event" in steward.get(f"/audit/events?from={today + timedelta(1)}")
    assert "Calder" in steward.get(f"/audit?to={today}") and "Calder" not in steward.get("/audit?to=2020-01-01")
    visit(desk, Caller("bo", "reader")).get("/audit/events", 403)
