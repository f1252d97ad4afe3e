"""`remap` sends the requests for one site to another."""

from harness.folders import write
from harness.server import links, redirect


def test_remap_checks_production_links_against_the_preview(serve, audit):
    site = serve(
        {
            "/": links("https://www.site.test/v1/a", "/go"),
            "/a": links("https://site.test/v1/gone#x"),
            "/go": redirect("https://site.test/v1/a"),
        }
    )
    result = audit(site.url, remap=rf"^https://(?:www\.)?site\.test/v1(/.*) {site.url}$1")
    assert (result.broken, result.finding("/gone")["sources"][0]["href"]) == (
        {"/gone": "http_error"},
        "https://site.test/v1/gone#x",
    )
    assert (site.asked["/a"], len(result.rows)) == (1, 4)
    assert "not a replacement" in audit(site.url, remap="a $2").err


def test_remap_of_files_reaches_a_local_preview(serve, audit):
    write(audit.folder, {"a.md": "[a](https://site.test/gone)"})
    assert audit("a.md", remap=f"https://site.test(/.*) {serve().url}$1").code == 1
