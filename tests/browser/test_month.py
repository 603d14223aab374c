"""A month's work in Chromium, against a real server."""

import re

from playwright.sync_api import expect

from probant.store.workspace import Workspace
from probant_eval.server import serving

POLICY = "today = 2026-04-01\n[limits]\nconcentration = 1000\n"
MARKUP = "<img src=x onerror=console.error(1)>"
MARCH = f"""Loans at 31/03/2026

Borrower;Drawn;Undrawn;Currency
Avenir Bail;600,00;5;EUR
Avenir Bail;300,00;5;EUR
Avenir Bail;about 200;5;EUR
{MARKUP};700,00;5;EUR
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_from_an_upload_through_a_correction_to_a_changed_verdict(tmp_path, browse, look):
    workspace = Workspace(tmp_path)
    workspace.policy_file.write_text(POLICY)
    with serving(workspace) as address, browse(address, locale="en-GB") as page:
        page.goto("/")
        follow(page, "Load a file")
        look(page)
        page.locator("[type=file]").set_input_files(
            {"name": "march.csv", "mimeType": "text/csv", "buffer": MARCH.encode()}
        )
        page.locator("[name=column_amount]").select_option("Drawn")
        press(page, "Read again")
        expect(page.locator(".stat").first).to_contain_text("4")
        look(page)
        page.get_by_label("Your name").fill("Ana Roy")
        press(page, "Load and build")
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.get_by_text("The build is done.")).to_be_visible()

        follow(page, "Committee")
        press(page, "Sign")
        expect(page.get_by_role("cell", name="Ana Roy")).to_be_visible()

        follow(page, "Ask")
        page.get_by_role("combobox", name="Question").fill("Exposure to aven")
        expect(page.get_by_role("option", name="Avenir Bail")).to_be_visible()
        for key in ("ArrowDown", "Enter", "Enter"):
            page.keyboard.press(key)
        expect(page.locator(".figure")).to_contain_text(re.compile(r"Undetermined\s+900.00"))
        look(page)
        first_answer = page.url

        follow(page, "900.00 EUR")
        follow(page, "Line 6")
        expect(page.locator("pre")).to_have_text("Avenir Bail;about 200;5;EUR")
        look(page)
        page.get_by_label("Right value").fill("200")
        page.get_by_label("Reason").fill("As the contract says")
        press(page, "Correct")
        expect(page.get_by_text("The correction was recorded.")).to_be_visible()
        look(page)
        press(page, "Build now")
        expect(page.get_by_role("row", name="Avenir Bail")).to_contain_text(re.compile(r"Undetermined\s+Breach"))
        look(page)

        follow(page, "See the overview")
        expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
        follow(page, "1,100.00")
        expect(page.get_by_role("row", name="Avenir Bail").first).to_contain_text(re.compile(r"1,100.00[^$]*Breach"))

        follow(page, "Committee")
        expect(page.locator("section", has_text="Restatement at")).to_contain_text("+200.00")

        page.goto(f"{first_answer}/steps")
        press(page, "Replay")
        expect(page.get_by_text("The replay matches.")).to_be_visible()


def test_every_page_fits_a_phone_in_french(demo_workspace, browse, look):
    phone = {"width": 380, "height": 740}
    with serving(demo_workspace) as address, browse(address, locale="fr-FR", viewport=phone) as page:
        page.goto("/")
        linked = [link.get_attribute("href") for link in page.locator(".side nav a").all()]
        assert len(linked) > 10
        for path in (*linked, "/group?key=Valdorne Holding SA", "/data/releases", "/policy/excesses", "/"):
            page.goto(path)
            look(page)
        page.locator("button.chip").last.click()
        expect(page.get_by_role("link", name="Preuves")).to_be_visible()
        look(page)
