import pytest
from sqlalchemy import update

from probant.model.errors import CheckFailedError, InputError, NotFoundError
from probant.store.corrections import Change, active_corrections, add_corrections, all_corrections, withdraw_correction
from probant.store.tables import entries

CHANGES = [
    Change(kind="set", row_id="abc:2", field="amount", value="10.50", reason="Per the contract"),
    Change(kind="exclude", row_id="abc:3", reason="A test deal"),
]


def test_corrections_are_numbered_and_signed(store):
    add_corrections(store, CHANGES, "ana")
    add_corrections(store, CHANGES[:1], "bo")
    found = [(one.id, one.author, one.value) for one in active_corrections(store)]
    assert found == [(1, "ana", "10.50"), (2, "ana", None), (3, "bo", "10.50")]


def test_a_withdrawn_correction_stays_on_the_record(store):
    add_corrections(store, CHANGES, "ana")
    withdraw_correction(store, 1, "bo", "Wrong row")
    assert [one.id for one in active_corrections(store)] == [2]
    assert all_corrections(store)[0].withdrawal.reason == "Wrong row"
    with pytest.raises(InputError, match="already withdrawn, by bo"):
        withdraw_correction(store, 1, "ana", "Again")
    with pytest.raises(NotFoundError):
        withdraw_correction(store, 3, "ana", "No such")


def test_an_altered_correction_is_never_applied(store):
    add_corrections(store, CHANGES, "ana")
    with store.write() as connection:
        connection.execute(update(entries).values(actor="eve"))
    with pytest.raises(CheckFailedError):
        active_corrections(store)


def test_reading_creates_no_workspace(store):
    assert active_corrections(store) == []
    assert not store.workspace.home.exists()
