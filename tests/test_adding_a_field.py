"""The guide's declaration, added to a copy of the product, is all that a new field needs."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from probant.model.policy import read_policy

ROOT = Path(__file__).parents[1]


def test_the_guides_block_gives_a_field_from_header_to_gold(tmp_path):
    guide = (ROOT / "docs" / "extending.md").read_text("utf-8")
    shutil.copytree(ROOT / "api", tmp_path / "api")
    (tmp_path / "dbt_project").symlink_to(ROOT / "dbt_project")
    for name, block in re.findall(r"(?s)```toml\n# In (api/\S+/fields.toml)\n(.*?)```", guide):
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{block}")
    (tmp_path / "book.csv").write_text("contrepartie,montant,Facteur de conversion (%)\nOak,100,50\nElm,300,10\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "api"), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def probant(*words):
        command = [Path(sys.executable).with_name("probant"), *words]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert re.search(r"ccf +from 'Facteur", probant("load", "book.csv", "--date", "2026-03-31", "--currency", "EUR"))
    probant("correct", "set", "book.csv:3", "ccf", "20%", "--reason", "Per the contract")
    probant("build")
    assert [row["ccf"] for row in csv.DictReader(probant("export", "exposures").splitlines())] == ["0.50", "0.20"]


def test_the_guides_policy_is_valid(tmp_path):
    block = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs" / "loading.md").read_text("utf-8"))[0]
    (tmp_path / "probant.toml").write_text(block, "utf-8")
    fields = read_policy(tmp_path / "probant.toml").all_fields
    assert (fields["filiere"].value_of("Immobilier"), fields["rating"].claims) == ("Real estate", "Note interne")
