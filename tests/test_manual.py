"""The manual is held to the code."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

from probant.cli.main import main
from probant.model.policy.reading import policy_keys

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
LINKING = PAGES | {ROOT / "CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text("utf-8")}


def commands_in(text):
    """Those named in a sentence or a table too, and those that test_manual_commands.py cannot run."""
    lines = re.findall(r"`probant (?!COMMAND)([^`]+)`", text) + re.findall(r"(?m)^probant (.*)", text)
    return [shlex.split(re.split(r" [|>&;]", line)[0], comments=True) for line in lines]


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page, text in LINKING.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            if not path.exists() or (anchor and anchor not in anchors(PAGES[path])):
                broken.append((page.name, target, anchor))
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in list(PAGES)[1:] if f"docs/{page.name}" not in PAGES[ROOT / "README.md"]] == []


def test_the_reference_is_current():
    written = runpy.run_path(str(ROOT / "scripts/write_reference.py"))["reference"]()
    assert PAGES[ROOT / "docs/reference.md"] == written, "Run python scripts/write_reference.py."
    assert [key for key in policy_keys() if not re.search(rf"\b{key.rpartition('.')[2]}\b", written)] == []


def test_every_page_that_the_code_names_exists():
    folders = [ROOT / name for name in ("api", "eval/probant_eval", "generator", "scripts", "tests")]
    files = [file for folder in folders for ending in ("py", "toml", "html") for file in folder.rglob(f"*.{ending}")]
    named = {name for file in files for name in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8", "replace"))}
    assert named
    assert [name for name in named if ROOT / name not in PAGES] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_shown_exists_with_its_options(page):
    for words in commands_in(PAGES[page]):
        command, context, known = main, click.Context(main), {"--help"}
        for word in [*words, ""]:
            known |= {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
            if isinstance(command, click.Group):
                command = command.get_command(context, word) or command
        assert command is not main, words
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, words
