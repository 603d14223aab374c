import errno
import tarfile
import threading

import pytest
from click.testing import CliRunner

from probant.cli.main import main
from probant.model.errors import CheckFailedError, InputError
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.upkeep import backup as backups
from probant.workflows.upkeep.backup import back_up, restore
from probant.workflows.upkeep.doctor import examine


def faults(workspace):
    return {finding.subject: finding.text for finding in examine(workspace) if not finding.is_sound}


def test_a_backup_taken_while_answering_restores_and_replays(demo_copy, tmp_path):
    service, done = Service(demo_copy), threading.Event()
    answer = service.ask("Top 5 counterparties", user="tests")

    def keep_asking():
        while not done.is_set():
            service.ask("Total exposure", user="tests")

    asker = threading.Thread(target=keep_asking)
    asker.start()
    try:
        back_up(demo_copy, tmp_path / "march.tar")
    finally:
        done.set()
        asker.join()
    restored = Workspace(tmp_path / "restored")
    restore(tmp_path / "march.tar", restored)
    assert faults(restored) == {}
    assert Service(restored).replay(answer.id).matches


def test_a_read_only_workspace_is_backed_up_unless_it_changes(demo_copy, tmp_path, monkeypatch):
    def no_lock(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    service, restored = Service(demo_copy), Workspace(tmp_path / "restored")
    answer = service.ask("Top 5 counterparties", user="tests")  # Still in SQLite's journal.
    with monkeypatch.context() as patch:
        patch.setattr(Workspace, "lock", no_lock)
        back_up(demo_copy, tmp_path / "march.tar")
        patch.setattr(backups, "_write", lambda *_: demo_copy.policy_file.write_text(""))
        with pytest.raises(CheckFailedError, match="changed while"):
            back_up(demo_copy, tmp_path / "april.tar")
    restore(tmp_path / "march.tar", restored)
    assert Service(restored).replay(answer.id).matches
    assert not (tmp_path / "april.tar").exists()


def test_an_edit_by_hand_during_a_backup_does_not_spoil_it(demo_copy, tmp_path, monkeypatch):
    text, add = demo_copy.policy_file.read_text(), tarfile.TarFile.addfile

    def add_and_edit(archive, member, file):
        add(archive, member, file)
        demo_copy.policy_file.write_text(f"{text}\n# After {member.name}\n")

    monkeypatch.setattr(tarfile.TarFile, "addfile", add_and_edit)
    back_up(demo_copy, tmp_path / "march.tar")
    restore(tmp_path / "march.tar", restored := Workspace(tmp_path / "restored"))
    assert restored.policy_file.read_text().startswith(f"{text}\n# After")


def test_a_damaged_backup_restores_nothing(demo_copy, tmp_path):
    backup, home = tmp_path / "march.tar", Workspace(tmp_path / "restored")
    back_up(demo_copy, backup)
    whole = backup.read_bytes()
    backup.write_bytes(whole.replace(b"[limits]", b"[limitz]"))
    with pytest.raises(CheckFailedError, match=r"probant\.toml"):
        restore(backup, home)
    backup.write_bytes(whole[: len(whole) // 2])
    with pytest.raises((InputError, CheckFailedError)):
        restore(backup, home)
    assert list(tmp_path.iterdir()) == [backup]


def test_a_restore_never_overwrites(demo_copy, tmp_path):
    back_up(demo_copy, tmp_path / "march.tar")
    with pytest.raises(InputError, match="not empty"):
        restore(tmp_path / "march.tar", demo_copy)


def test_the_doctor_names_each_fault_and_exits_1(demo_copy):
    for pattern in ("deliveries/*/rows.parquet", "releases/books/*/fct_totals/0.parquet"):
        next(demo_copy.home.glob(pattern)).write_bytes(b"damaged")
    provider = (
        '[[llm.providers]]\nname = "own"\nmodel = "m"\nbase_url = "http://127.0.0.1:1"\napi_key_env = "UNSET_KEY"\n'
    )
    demo_copy.policy_file.write_text(provider)
    found = faults(demo_copy)
    assert set(found) == {"deliveries", "releases", "providers"}
    assert "fct_totals" in found["releases"]
    assert "UNSET_KEY" in found["providers"]
    assert CliRunner().invoke(main, ["doctor", "--home", str(demo_copy.home)]).exit_code == 1
