"""The manual's shell blocks run as a reader would type them: page by page, in order, in a real shell."""

import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import docx
import pytest
from tests.databases import postgres_url  # noqa: F401
from tests.serving import serving

from probant.model.policy import read_policy

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
START_EMPTY = {"README.md", "loading.md"}  # The others start on the demo's book.
SHOW_SOURCE = {"extending.md"}  # Its TOML is the product's own.

NOT_RUN = {
    r"pip install ": "needs the network",
    r"probant .*--model groq/": "needs a hosted provider",
    r"(\w+=\S+ )*(\.venv/bin/)?(make|pip|pytest|python|source|\.ci/run)\b": "installs, tests or fuzzes the project",
}

# A placeholder, and where the reader finds its value in what the page's commands have printed.
PLACEHOLDERS = {
    "ANSWER_ID": r"Answer (\w+),",
    "ASSESSMENT_ID": r"Assessment (\w+)\.",
    "HEAD": r"Head: (\S+)",
    "TOKEN": r"(?m)^(probant_\S+)$",
}
SERVER, DATABASE = "localhost:8000", "postgresql://probant@db/probant"

FILES = {
    "march.csv": "Client;Encours\nChêne SA;1 200,50\nBouleau;n/d\n",
    "loans.csv": "Client;Devise;Encours brut;Encours net\nChêne SA;EUR;1 200,50;1 100\n",
    "names.csv": "name,parent\nChêne SA,\nBouleau,Chêne SA\n",
    "listing.txt": "Two rooms on the third floor. Pets are welcome.\n",
    "outsourcing-policy.md": (
        "# Data location\n\nThe contract must say where our data is hosted.\n\n"
        "# Incidents\n\nA major incident is notified within four hours.\n"
    ),
}


def blocks(text, language):
    return [block for its_language, block in FENCED.findall(text) if its_language == language]


def commands_in(block):
    return block.replace("\\\n", " ").splitlines()


def runs(command):
    return not any(re.match(pattern, command) for pattern in NOT_RUN)


def commands_of(page):
    return [command for block in blocks(PAGES[page], "sh") for command in commands_in(block)]


def write_files(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text, "cp1252")
    with closing(sqlite3.connect(folder / "bank.sqlite")) as bank:
        bank.execute("create table loans as select 'Chêne SA' as counterparty, 300 as amount, 'EUR' as currency")
    contract = docx.Document()
    contract.add_paragraph("The bank may audit the provider's premises at any time.")
    contract.save(folder / "hosting.docx")


class Terminal:
    """A reader's folder and shell. The server and the database start when a command names them."""

    def __init__(self, home, stack, request):
        self.home, self.folder, self.stack, self.request = home, home.parent, stack, request
        self.printed, self.server = "", None
        (self.folder / ".curlrc").write_text("fail\nsilent\nshow-error\n")
        self.environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PROBANT_HOME": home.name,
            "CURL_HOME": str(self.folder),
            "no_proxy": "*",
        }

    def follow(self, text):
        for language, block in FENCED.findall(text):
            if language == "jsonl":
                (self.folder / "cases.jsonl").write_text(block, "utf-8")
            elif language == "toml" and (named := re.match(r"# (\S+)\n", block)):
                with (self.folder / named[1]).open("a", encoding="utf-8") as file:
                    file.write(block)
            elif language == "python" and block.startswith("import "):
                self.type(f"python -c {shlex.quote(block)}")
            elif language == "sh":
                for command in filter(runs, commands_in(block)):
                    self.type(command)
        return self.printed

    def type(self, command):
        if command.startswith("probant serve"):
            self.serve(*shlex.split(command.replace("--port 8000", "--port 0"), comments=True)[2:])
            return
        if command.startswith("probant correct load"):
            sheet = self.folder / "review.csv"
            sheet.write_bytes(sheet.read_bytes().replace(b",,amount,,,,", b",,amount,50,,Checked,"))
        line = ["bash", "-euc", self.filled_in(command)]
        done = subprocess.run(line, cwd=self.folder, env=self.environment, capture_output=True, input="", text=True)
        expected = re.search(r"#.* exits with (\d)", command)
        assert done.returncode == (int(expected[1]) if expected else 0), f"{command}\n{done.stdout}{done.stderr}"
        assert "Traceback" not in done.stderr, f"{command}\n{done.stderr}"
        self.printed += done.stdout

    def serve(self, *options):
        self.server = self.stack.enter_context(serving(self.home, *options))
        assert self.server.call("GET", "/healthz").status_code == 200

    def filled_in(self, command):
        for name, pattern in PLACEHOLDERS.items():
            if re.search(rf"\b{name}\b", command.partition(" # ")[0]):
                found = re.findall(pattern, self.printed)
                assert found, f"No earlier command of the page prints the {name} of: {command}"
                command = command.replace(name, found[-1])
        if SERVER in command:
            if self.server is None:
                self.serve()
            command = command.replace(SERVER, self.server.address.removeprefix("http://"))
        if DATABASE in command:
            command = command.replace(DATABASE, shlex.quote(self.request.getfixturevalue("postgres_url")))
        return command


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(runs, commands_of(page)))])
def test_a_pages_commands_run_in_order(page, tmp_path, request):
    write_files(tmp_path)
    home = tmp_path / ".probant"
    if page not in START_EMPTY:
        home = request.getfixturevalue("demo_copy").home.rename(tmp_path / ".probant-demo")
    with ExitStack() as stack:
        printed = Terminal(home, stack, request).follow(PAGES[page])
    if page == "api.md":
        assert re.search(r"(?m)^\w.* [\d.]+ from [\d.]+ to ", printed)  # The notebook's figures.
    if page == "README.md":
        assert "march.csv:3" in printed  # The row that it corrects was in the queue.
        assert "Bouleau: EUR 1,250,000.00" in printed


def test_every_exception_is_still_needed():
    commands = [command for page in PAGES for command in commands_of(page)]
    assert [pattern for pattern in NOT_RUN if not any(re.match(pattern, command) for command in commands)] == []


def test_no_command_hides_in_a_block_of_another_language():
    others = [block for text in PAGES.values() for language, block in FENCED.findall(text) if language != "sh"]
    assert [text for text in others if re.search(r"(?m)^(\$|probant|curl) ", text)] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(PAGES[page], "toml") and page not in SHOW_SOURCE])
def test_a_toml_example_is_a_policy_or_a_file_that_a_command_reads(page, tmp_path):
    for block in blocks(PAGES[page], "toml"):
        named = re.match(r"# (\S+)\n", block)
        if named and not named[1].endswith("probant.toml"):
            assert any(named[1] in command for command in filter(runs, commands_of(page)))
        else:
            (tmp_path / "probant.toml").write_text(block, "utf-8")
            read_policy(tmp_path / "probant.toml")
