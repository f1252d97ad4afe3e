"""Many findings that share a page or a target are each judged on their own."""

from harness.server import links, redirect, status
from harness.simulation import SITE

from linkspider.store import queries
from linkspider.store.runs import snapshot


def test_each_fragment_has_its_own_links_and_its_own_target(simulate):
    simulate.site.pages = {
        "/": links("/a#x", "/b#x", "/a#y", "/a#x", "/to-a#x", "/to-b#x", "/to-a#in-a", "/b#in-a"),
        "/a": '<p id="in-a">',
        "/b": '<p id="x">',
        "/to-a": redirect("/a"),
        "/to-b": redirect("/b"),
    }
    lines = {
        finding["url"].removeprefix(SITE): [source["line"], *source.get("other_lines", ())]
        for finding in simulate().findings
        for source in finding["sources"]
    }
    assert lines == {"/a#x": [1, 4], "/a#y": [3], "/to-a#x": [5], "/b#in-a": [8]}


def test_page_is_released_from_only_the_findings_that_it_no_longer_holds(simulate):
    kept = ["/gone-kept", "/t#kept"]
    simulate.site.pages = {"/": links(*kept, "/gone", "/t#dropped", "/t#mended"), "/t": ""}
    simulate()
    simulate.site.pages = {"/": links(*kept, "/t#mended"), "/t": '<p id="mended">'}
    # This run finds neither of those that the page keeps, so only its links can tell.
    assert simulate(exclude="gone", fragments="off").fixed == ["/gone", "/t#dropped", "/t#mended"]
    assert {finding["change"] for finding in simulate().findings} == {"known"}


def test_suggestion_is_found_among_many_names_with_other_numbers(simulate):
    names = [*(f"section-{n}" for n in range(10, 100) if n != 55), "sectiom-55", "Twin_a", "twin-a"]
    target = "".join(f'<p id="{name}">' for name in names)
    simulate.site.pages = {"/": links("/t#section-55", "/t#section-5", "/t#TWIN-a"), "/t": target}
    suggestions = [finding["suggestion"] for finding in simulate().findings]
    assert suggestions == [None, None, f"{SITE}/t#sectiom-55"]


def test_two_runs_differ_in_a_finding_whose_verdict_changed(simulate):
    simulate.site.pages = {"/": links("/same", "/changed", "/dropped")}
    simulate()
    simulate.site.pages = {"/": links("/same", "/changed"), "/changed": status(401)}
    simulate()
    with snapshot(simulate.folder / "audit.db") as (db, (old, new)):
        sides = [queries.findings_only_in(db, *pair) for pair in ((old, new), (new, old))]
        assert [
            [(url.removeprefix(SITE), verdict) for url, verdict, _ in side] for side in sides
        ] == [
            [("/changed", "broken"), ("/dropped", "broken")],
            [("/changed", "unverified")],
        ]
