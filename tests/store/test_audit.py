import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete, insert, select, update

from probant.model.errors import CheckFailedError, InputError
from probant.store import audit
from probant.store.tables import entries, head
from probant.store.verification import Head, verify

WRITER = """
import sys
from probant.store import audit
from probant.store.database import Store
from probant.store.workspace import Workspace
store = Store(Workspace.locate(sys.argv[1]))
for number in range(20):
    audit.record(store, "note", "ana", {"number": number})
"""


@pytest.fixture
def chain(store):
    return [audit.record(store, "note", "ana", {"number": number}, ref=str(number)) for number in range(1, 6)]


def run(store, *statements):
    with store.write() as connection:
        for statement in statements:
            connection.execute(statement)


def test_an_untouched_chain_gives_its_head(store, chain):
    assert verify(store) == Head(5, chain[-1].hash)
    assert verify(store, Head.parse(f"2:{chain[1].hash}")).seq == 5


@pytest.mark.parametrize("column", ["at", "kind", "actor", "ref", "payload", "previous", "hash"])
def test_an_edit_to_any_column_is_named(store, chain, column):
    run(store, update(entries).where(entries.c.seq >= 3).values({column: "x"}))
    with pytest.raises(CheckFailedError, match=r"entry 3 .* altered"):
        verify(store)


def test_an_edit_with_a_fresh_hash_breaks_the_next_link(store, chain):
    forged = chain[2]._replace(payload="{}")
    run(store, update(entries).where(entries.c.seq == 3).values(payload="{}", hash=forged.digest()))
    with pytest.raises(CheckFailedError, match="entry 3 was rewritten"):
        verify(store)


@pytest.mark.parametrize("seq", [1, 3, 5])
def test_a_missing_entry_is_named_even_after_more_are_written(store, chain, seq):
    run(store, delete(entries).where(entries.c.seq == seq))
    for _ in range(2):
        with pytest.raises(CheckFailedError, match=f"entry {seq} is missing"):
            verify(store)
        audit.record(store, "note", "ana", {})


def test_a_kept_head_shows_a_tail_that_was_cut_with_care(store, chain):
    kept = verify(store)
    run(store, delete(entries).where(entries.c.seq > 3), update(head).values(seq=3, hash=chain[2].hash))
    assert verify(store).seq == 3
    with pytest.raises(CheckFailedError, match="entries 4 to 5 are missing"):
        verify(store, kept)
    for _ in range(2):
        audit.record(store, "note", "eve", {})
    with pytest.raises(CheckFailedError, match="hash that you kept"):
        verify(store, kept)


def test_an_entry_added_behind_the_head_is_seen(store, chain):
    forged = chain[-1]._replace(seq=6, previous=chain[-1].hash)
    run(store, insert(entries).values(forged._replace(hash=forged.digest())._asdict()))
    with pytest.raises(CheckFailedError, match="entry 6"):
        verify(store)


def test_a_mistyped_head_is_bad_input():
    with pytest.raises(InputError, match="NUMBER:HASH"):
        Head.parse("abc")


def test_any_text_is_stored(store):
    text = "nul \0, half a pair \ud800, é, \\u0041"
    audit.record(store, "note", text, {"text": text}, ref=text)
    with store.read() as connection:
        assert [entry.content() for entry in audit.find(connection, "note", ref=text)] == [{"text": text}]


def test_a_failed_block_leaves_no_entry(store):
    with pytest.raises(KeyError), store.write() as connection:
        audit.append(connection, "note", "ana", {})
        raise KeyError
    with store.read() as connection:
        assert connection.execute(select(entries)).all() == []


def test_threads_and_processes_that_start_together_write_one_chain(store):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, store.workspace.home]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: audit.record(store, "note", "bo", {"number": number}), range(40)))
    assert verify(store).seq == 100
