"""Working through findings in Chromium: their lists, a URL's view, ignoring and rechecking."""

from datetime import date, timedelta

from harness.dashboard import open_tab, press, tile
from harness.server import links, redirect
from playwright.sync_api import expect

SITE = "http://site.test"


def fact(tab, name):
    return tab.locator(f"dt:text-is('{name}') + dd")


def test_groups_lines_and_the_view_of_a_url(simulate, record, dashboard, tab):
    simulate.site.pages = pages = {
        "/": links("/guide", "/café", "/café/menu"),
        "/guide": links("/old", "/café#none", "/old", "/old", "/x/1", "/x/2", "/x/3"),
        "/old": redirect("/new", 301),
        "/new": "",
        "/caf%C3%A9": "",
        "/caf%C3%A9/menu": "",
    }
    record()
    del pages["/new"]
    tab.goto(f"{dashboard().url}/#/runs/{record()}")
    expect(tab.get_by_role("status")).to_have_text("5 findings, from 3 causes")
    expect(tab.get_by_text(f"The folder {SITE}/x/")).to_be_visible()
    tab.get_by_text(f"{SITE}/old", exact=True).click()
    expect(tab.get_by_text("also 3, 4")).to_be_visible()

    open_tab(tab, "Details")
    expect(tab.locator("h2.url")).to_have_text(f"{SITE}/old")
    expect(fact(tab, "Redirects")).to_contain_text(f"{SITE}/new")
    expect(fact(tab, "Click path").locator("> a")).to_have_text([f"{SITE}/", "/guide", "/old"])
    expect(fact(tab, "History").locator(".tag")).to_have_text(["broken", "ok"])
    open_tab(tab, "Show it in the graph")
    expect(tab.locator(".node.on-path")).to_have_text(["site.test/", "/guide", "/old"])
    expect(tab.get_by_role("button", name="(ok, 1 dead anchor)")).to_have_text("/café #1")
    tab.get_by_label("Find a URL").fill("café")
    expect(tab.get_by_text("2 matches")).to_be_visible()
    tab.keyboard.press("Enter")
    tab.reload()
    expect(tab.get_by_text("1 of 2 matches")).to_be_visible()
    tab.locator("aside a").first.click()
    expect(tab.locator("section.card", has_text="Pages that link here")).to_contain_text("/guide")

    open_tab(tab, "URLs")
    tab.locator("td:first-child").get_by_role("link", name=f"{SITE}/guide").click()
    outlinks = tab.locator("section.card", has_text="Links on this page")
    expect(outlinks.locator(".tag.broken").first).to_be_visible()
    expect(outlinks).to_contain_text(f"{SITE}/x/3")
    open_tab(tab, "Findings")
    tab.get_by_label("Group by").select_option("page")
    expect(tab.locator("#list .title")).to_have_text([f"{SITE}/guide"])


def test_address_keeps_what_was_chosen(simulate, record, dashboard, tab):
    simulate.site.pages = {"/": links(*(f"/gone-{n:03}" for n in range(120)))}
    tab.goto(f"{dashboard().url}/#/runs/{record()}/urls")
    tab.get_by_label("Verdict").select_option("broken")
    tab.get_by_label("Sort by").select_option("url")
    press(tab, "Next")
    expect(tab.get_by_role("status")).to_have_text("51 to 100 of 120")
    copy = tab.context.new_page()
    copy.goto(tab.url)
    expect(copy.locator("td a").first).to_have_text(f"{SITE}/gone-050")
    tab.locator("td a").first.click()
    expect(tab.locator("h2.url")).to_have_text(f"{SITE}/gone-050")
    tab.go_back()
    expect(tab.get_by_role("status")).to_have_text("51 to 100 of 120")
    tab.go_back()
    expect(tab.get_by_role("status")).to_have_text("1 to 50 of 120")

    open_tab(tab, "Findings")
    tab.get_by_label("Search").fill("gone-11")
    expect(tab.get_by_role("status")).to_have_text("10 findings")
    tab.get_by_text(f"{SITE}/gone-117").click()
    tab.reload()
    expect(tab.get_by_label("Search")).to_have_value("gone-11")
    expect(tab.locator("details[open] .title")).to_have_text(f"{SITE}/gone-117")


def test_search_that_finds_no_fix_does_not_deny_the_fixes(simulate, record, dashboard, tab):
    simulate.site.pages = pages = {"/": links("/gone")}
    first, url = record(), dashboard().url
    pages["/gone"] = ""
    tab.goto(f"{url}/#/runs/{record()}/findings?show=fixed")
    expect(tab.locator("#list tbody")).to_have_text(f"{SITE}/gone")
    tab.get_by_label("Search").fill("other")
    expect(tab.locator("#list")).to_have_text("Nothing matches.")
    tab.goto(f"{url}/#/runs/{first}/findings?show=fixed")
    expect(tab.locator("#list")).to_have_text("This run fixed nothing.")


def test_ignoring_holds_in_the_terminal_until_it_is_undone(serve, audit, dashboard, tab):
    site, server = serve({"/": links("/gone")}), dashboard()
    tab.goto(f"{server.url}/#/runs/{server.audit(site.url)}")
    press(tab, "Ignore")
    tab.get_by_label("Note").fill("<b>Back in spring</b>")
    tab.get_by_label("Until").fill(until := str(date.today() + timedelta(days=9)))
    tab.get_by_label("Note").press("Enter")
    expect(tab.locator("h1")).to_have_text("No broken links")
    assert audit.command("linkspider", "check", site.url).code == 0

    open_tab(tab, "Ignored")
    expect(tab.locator("tbody tr")).to_contain_text(f"<b>Back in spring</b>{until}")
    tab.get_by_label("Search").fill("autumn")
    expect(tab.locator("#list")).to_have_text("Nothing matches.")
    tab.get_by_label("Search").fill("spring")
    press(tab, "Stop ignoring")
    expect(tab.get_by_text("Nothing has been ignored here.")).to_be_visible()
    expect(tab.locator("h1")).to_have_text("1 broken link")
    assert audit.command("linkspider", "recheck").code == 1
    assert audit.command("linkspider", "check", site.url).out.endswith("1 broken link (0 new).\n")


def test_rechecking_one_finding_and_then_all(serve, dashboard, tab):
    site = serve({"/": links("/a", "/b", "/other"), "/other": ""})
    server = dashboard()
    tab.goto(f"{server.url}/#/runs/{(id := server.audit(site.url))}")
    site.pages |= {"/a": "", "/b": ""}
    for button, mended, left in (("Recheck", "/a", "1"), ("Recheck all", "/b", "none")):
        site.log.clear()
        tab.goto(f"{server.url}/#/runs/{id}")
        tab.get_by_text(f"{site.url}/a", exact=True).click()
        press(tab, button)
        expect(tab.locator("h1")).to_have_text(f"Recheck: 1 fixed, {left} still broken")
        expect(tile(tab, "Fixed")).to_have_text("1")
        assert {r.target for r in site.log if not r.is_ours} == {"/", mended}
        server.settle()
