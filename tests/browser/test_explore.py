"""From the whole book down to a line, and on to a board, with no question typed."""

import re

from playwright.sync_api import expect

from probant_eval.server import serving


def test_through_explore_to_a_board_and_back_over_dates(demo_copy, browse, look):
    with serving(demo_copy) as address, browse(address, locale="en-GB") as page:
        panel, title = page.locator("#panel"), page.get_by_role("heading", level=1)

        def pick(*names):
            page.locator(".chips").get_by_role("link", name=names[0], exact=True).click()
            for name in names[1:]:
                panel.get_by_role("link", name=name, exact=True).click()

        page.goto("/explore")
        pick("Split", "Sector")
        pick("Filter", "Country")
        expect(panel.get_by_label("France")).to_be_visible()
        panel.get_by_role("searchbox").fill("ital")
        expect(panel.get_by_label("France")).to_be_hidden()
        panel.get_by_label("Italy").check()
        look(page)
        panel.get_by_role("button", name="Apply").click()
        expect(title).to_contain_text(re.compile("Italy.*sector"))

        cell = page.get_by_role("row", name="Corporates").get_by_role("link")
        value = cell.inner_text()
        cell.click()
        panel.get_by_role("link", name="Stage", exact=True).click()
        expect(page.locator(".whole a")).to_have_text(value)
        pick("Split", "Previous stage")
        expect(page.locator(".migration")).to_be_visible()
        for name in ("Italy", "corporate"):
            page.get_by_role("link", name=re.compile(f"Remove: .*{name}", re.I)).click()
            expect(title).not_to_contain_text(re.compile(name, re.I))

        page.get_by_role("button", name="Pin to a board").click()
        page.get_by_label("A new board").fill("Monday")
        page.keyboard.press("Enter")
        expect(title).to_have_text("Monday")
        look(page)
        board, cell = page.url, page.locator(".tile .worse a").first
        value = cell.get_attribute("title").split()[0]
        cell.click()
        panel.get_by_role("link", name="See its rows").click()
        expect(page.get_by_text(f"for a total of {value}")).to_be_visible()

        page.goto(board)
        picker = page.get_by_label("Reporting date")
        picker.press("ArrowDown")
        expect(page.locator("select:open")).to_have_count(1)
        page.keyboard.press("Escape")
        assert (page.url, picker.input_value()) == (board, "2026-03-31")
        picker.select_option("2026-02-28")
        expect(page.locator(".tile h2")).to_contain_text("31 January 2026 to 28 February 2026")
        page.go_back()
        expect(page.locator(".lead")).to_contain_text("31 March 2026")
        expect(picker).to_have_value("2026-03-31")
        page.go_forward()
        page.locator(".side").get_by_role("link", name="Explore").click()
        expect(page.locator(".chips")).to_contain_text(re.compile(r"28\sFeb"))
