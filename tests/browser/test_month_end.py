"""From an empty workspace to a signed pack, with no command after `serve`."""

import re
import shutil
import subprocess

import openpyxl
from playwright.sync_api import expect
from tests.requirements import require

from probant.store.workspace import Workspace
from probant_eval.server import serving

LOANS = """Exposure id;Borrower;Amount;Currency;Country;Agency
L1;Avenir Bail;30 000 000,00;EUR;FR;01
L2;Avenir Bail;about 2m;EUR;FR;01
L3;Boréal Énergie;46 000 000,00;EUR;IT;02
007;TEST DO NOT USE;1 000 000,00;EUR;FR;02
"""
NAMES = "name,parent\nAvenir Bail,\nBoréal Énergie,\n"
LEDGER = "date,amount\n{day},83000000\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def choose(page, name, text):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def built(page, button):
    press(page, button)
    expect(page.get_by_text("The build is done.")).to_be_visible()


def through_libreoffice(sheet, fill):
    """The cells are filled in by a library. LibreOffice then opens the file, and saves it in its own format."""
    require("browser", shutil.which("soffice"), "LibreOffice is not on the PATH")
    workbook = openpyxl.load_workbook(sheet)
    assert workbook.sheetnames[-1] == "Instructions"
    headers, *lines = workbook.worksheets[0].iter_rows()
    for line in lines:
        cells = {header.value: cell for header, cell in zip(headers, line, strict=True)}
        for name, value in fill.get(cells["typed_exposure_id"].value, {}).items():
            cells[name].value = value
    workbook.save(sheet)
    profile = f"-env:UserInstallation={(sheet.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "ods", sheet.name]
    subprocess.run(command, cwd=sheet.parent, check=True, capture_output=True, timeout=180)
    return sheet.with_suffix(".ods")


def test_from_an_empty_workspace_to_a_signed_pack(tmp_path, browse, look):
    workspace = Workspace(tmp_path / "home")
    day = str(workspace.policy().current_day())
    with serving(workspace) as address, browse(address, locale="en-GB") as page:
        page.goto("/people")
        page.get_by_label("Name").fill("Ana Roy")
        press(page, "Make the token")
        expect(page.locator("pre")).to_contain_text("probant_")
        follow(page, "I have copied it")
        look(page)

        follow(page, "Load")
        page.locator("[name=kind][value=counterparties]").check()
        choose(page, "names.csv", NAMES)
        press(page, "Load only")
        choose(page, "loans.csv", LOANS)
        page.locator("[name=date]").fill(day)
        page.locator("details summary").click()
        page.locator("[name=control_total]").fill("83 000 000,00")
        press(page, "Read again")
        built(page, "Load and build")

        too_large = {"headers": {"Accept": "text/html", "Accept-Language": "fr"}, "form": {"amount": "0" * 2**20}}
        refused = page.request.post("/policy", **too_large)
        assert refused.status == 413 and "<h1>" in refused.text() and re.search(r"au plus 1\sMo", refused.text())

        follow(page, "Review queue")
        expect(page.locator("details", has_text="TEST DO NOT USE").first).to_contain_text("Exclude the row")
        with page.expect_download() as download:
            follow(page, "Download the sheet")
        download.value.save_as(tmp_path / "review.xlsx")
        fill = {"L2": {"value": 2_000_000, "reason": "Per contract"}, "007": {"action": "exclude", "reason": "A test"}}
        page.locator("[name=sheet]").set_input_files(through_libreoffice(tmp_path / "review.xlsx", fill))
        press(page, "Record its decisions")
        expect(page.get_by_text("2 corrections were recorded.")).to_be_visible()

        follow(page, "Ledger")
        follow(page, "Enter a missing deal")
        for label, text in (("Counterparty", "Avenir Bail"), ("Amount", "5 000 000,00"), ("Currency", "EUR")):
            page.get_by_label(label, exact=True).fill(text)
        page.get_by_label("Reason").fill("Left out of the file")
        press(page, "Enter it")
        expect(page.get_by_role("row", name="Per contract")).to_contain_text(re.compile("about 2m[^$]*Avenir Bail"))

        follow(page, "Ledger")
        choose(page, "ledger.csv", LEDGER.format(day=day))
        press(page, "Read")
        press(page, "Load only")

        follow(page, "Limits and policy")
        page.get_by_label("Amount").fill("160m")
        press(page, "Add a line")
        expect(page.get_by_label("Amount")).to_have_count(2)
        look(page)
        press(page, "See the effect")
        expect(page.get_by_role("row", name="Boréal Énergie").first).to_contain_text(re.compile(r"No verdict\s*Breach"))
        look(page)
        page.get_by_label("Reason").fill("Audited accounts")
        built(page, "Save and apply")
        follow(page, "Ledger")
        expect(page.get_by_role("row", name="The whole book")).to_contain_text("Agrees")

        follow(page, "Committee")
        press(page, "Sign")
        expect(page.get_by_role("row", name="Ana Roy")).to_contain_text("83,000,000.00")
        pack = page.request.get(page.locator("a.primary[href*=html]").get_attribute("href")).text()
        assert all(text in pack for text in ("Ana Roy", "83,000,000.00", "Boréal Énergie", "Breach"))
