"""Looking after sites in Chromium: saving, editing, scheduling and removing them."""

import json
import re

from harness.dashboard import open_tab, press, until
from harness.server import HANG, links, status
from playwright.sync_api import expect


def test_save_edit_audit_and_remove(serve, elsewhere, audit, dashboard, tab):
    other = elsewhere()
    site = serve({"/": links("/gone", f"{other.url}/x")})
    (audit.folder / "linkspider.toml").write_text('external = "skip"\n')
    server = dashboard()
    tab.goto(server.url)
    expect(tab.get_by_label("Most pages")).to_be_hidden()
    tab.get_by_label("Site to audit").fill(site.url)
    tab.get_by_text("Name and schedule").click()
    tab.get_by_label("Name", exact=True).fill("shop")
    tab.get_by_label("Schedule").fill("at night")
    press(tab, "Save site")
    expect(tab.locator(".start .banner")).to_contain_text("Schedule: ")
    tab.get_by_label("Schedule").fill("0 3 1 1 *")
    press(tab, "Save site")
    expect(tab.get_by_text(re.compile(r"Next run: 1 Jan \d+, 03:00"))).to_be_visible()
    press(tab, "Audit now")
    expect(tab.locator("h1")).to_have_text("1 broken link")
    assert other.log == []  # The form has left the server's default alone.
    server.settle()

    again = server.client.post("/api/settings", json={"seed": site.url, "site": "shop"})
    assert (again.status_code, "already saved" in again.text) == (409, True)

    open_tab(tab, "shop")
    press(tab, "Edit")
    tab.get_by_text("What to check").click()
    expect(tab.get_by_label("Run the pages' scripts")).to_be_visible()
    tab.get_by_label("Temporary redirects").check()
    tab.get_by_label("Fewest pages").fill("5")
    tab.keyboard.press("Enter")
    press(tab, "Audit again")
    expect(tab.locator("h1")).to_contain_text("Incomplete")
    expect(tab.locator(".note").first).to_contain_text("Fewest pages")
    assert server.get("/api/runs")["items"][0]["options"]["checks"] == ["redirects"]
    server.settle()

    open_tab(tab, "shop")
    press(tab, "Remove")
    press(tab, "Cancel")
    assert (server.home / "shop.db").exists()
    press(tab, "Remove")
    press(tab, "Remove site")
    expect(tab.get_by_text("No audits yet")).to_be_visible()
    assert not list(server.home.glob("shop.db*"))


def test_secret_is_asked_for_and_never_stored(serve, dashboard, tab):
    def guarded(request):
        is_known = request.headers.get("authorization") == "Basic bWU6c2VzYW1l"
        return "Welcome" if is_known else status(401, WWW_Authenticate="Basic")

    site, server = serve({"/": guarded}), dashboard()
    tab.goto(server.url)
    tab.get_by_label("Site to audit").fill(site.url)
    tab.get_by_text("Signing in").click()
    tab.get_by_label("User and password").fill("me:sesame")
    tab.get_by_text("Name and schedule").click()
    tab.get_by_label("Schedule").fill("* * * * *")
    press(tab, "Save site")
    problem = "cannot be scheduled, as it needs \u201cUser and password\u201d"
    expect(tab.locator("header .banner")).to_contain_text(problem)
    for button, password, result in (
        ("Audit now", "barley", "The sign-in was refused"),
        ("Audit again", "sesame", "No broken links"),
    ):
        press(tab, button)
        tab.get_by_label("User and password").fill(f"me:{password}")
        tab.keyboard.press("Enter")
        expect(tab.locator("h1")).to_have_text(result)
        server.settle()
        tab.locator("#breadcrumbs a").click()
        expect(tab.get_by_text("Runs", exact=True)).to_be_visible()
    stored = b"".join(path.read_bytes() for path in server.home.rglob("*") if path.is_file())
    assert b"sesame" not in stored and b"bWU6c2VzYW1l" not in stored


def test_starting_a_running_site_leads_to_its_run(serve, dashboard, tab):
    site, server = serve({"/": HANG}), dashboard()
    id = server.start(site.url, timeout="10m")
    tab.goto(server.url)
    tab.get_by_label("Site to audit").fill(site.url)
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(f"{server.url}/#/runs/{id}")
    tab.locator("#breadcrumbs a").click()
    press(tab, "Remove")
    press(tab, "Remove site")
    expect(tab.locator(".question .banner")).to_have_text(
        "an audit of this site is under way; try when it has ended"
    )


def test_a_hundred_sites_with_the_urgent_ones_first(simulate, record, audit, dashboard, tab):
    simulate.site.pages = {"/": "Fine"}
    for n in range(97):
        record(f"site-{n:02}")
    simulate.site.pages = {"/": links("/gone")}
    record("with-dead-link")
    simulate.site.pages = {"/": status(500)}
    record("x-down")
    (audit.folder / "linkspider.toml").write_text('[sites.y-new]\nseed = "http://127.0.0.1:1/"\n')
    tab.goto(dashboard().url)
    names = tab.locator(".sites strong")
    expect(names).to_have_count(100)
    assert names.all_inner_texts()[:4] == ["x-down", "with-dead-link", "y-new", "site-00"]
    expect(tab.get_by_text("2 of 100 need attention")).to_be_visible()
    tab.get_by_label("Find a site").fill("site-42")
    tab.reload()
    expect(names).to_have_text(["site-42"])


def test_run_that_was_missed_while_the_server_was_down_is_made_up(serve, audit, dashboard, tab):
    site = serve({"/": links("/gone")})
    (audit.folder / "linkspider.toml").write_text(
        f'[sites.docs]\nseed = "{site.url}"\nheader = "X-Key: sesame"\nschedule = "0 3 1 1 *"\n'
    )
    (audit.folder / "home").mkdir()
    long_ago = {"docs": {"schedule": "0 3 1 1 *", "since": 1_500_000_000}}
    (audit.folder / "home/schedules.json").write_text(json.dumps(long_ago))
    server = dashboard()
    tab.goto(server.url)
    expect(tab.locator(".sites .tag")).to_have_text("1 broken link")
    expect(tab.locator(".sites tbody")).to_contain_text(re.compile(r"1 Jan \d+, 03:00"))
    assert until(lambda: site.log)[0].headers["x-key"] == "sesame"
    assert server.get("/api/runs")["total"] == 1
    assert "sesame" not in server.client.get("/api/settings").text
