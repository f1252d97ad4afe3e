"""Folders and files, with no server."""

import json
import os

from harness.folders import found, git, write
from harness.server import Page, links, redirect

from linkspider.local import tree


def test_a_folder_is_judged_as_a_linux_server_would(audit):
    good = [
        "/about",
        "about.html#team",
        "blog",
        "/blog/",
        "a b.html",
        "a%20b.html?x=1",
        "é.png",
        "/",
        "../../../about.html",
        "#top",
    ]
    bad = [
        "About.html",
        "empty/",
        "/about/",
        "about.html/",
        "blog#none",
        "blog%2Findex.html",
        "x%00",
        "/gone.png",
    ]
    write(audit.folder / "public", {
        "index.html": links(*bad, *good) + '<meta charset=utf-8><link rel=stylesheet href="/s.css">',
        "about.html": "<p id=team>", "a b.html": "", "é.png": "", "empty/.keep": "",
        "blog/index.html": '<base href="/"><a href="about">a</a><a href="index.htm">b</a>',
        "unlinked.html": links("/gone.png"), "s.css": "a { background: url(bg.png) }",
    })  # fmt: skip
    result = audit(
        "public", report="report.json,report.jsonl,r.sarif,r.html,r.md,r.csv,r.xml,r.dot"
    )
    assert found(result) == sorted([
        *(f"public/index.html:{line} {href}" for line, href in enumerate(bad, 1)),
        "public/blog/index.html:1 index.htm", "public/unlinked.html:1 /gone.png", "public/s.css:1 bg.png",
    ])  # fmt: skip
    assert (result.code, result.run["counts"]["pages"]) == (1, 5)
    assert set(result.broken.values()) == {"missing_file", "missing_fragment"}
    assert (
        'public/About.html\n    there is no such file; the letter case of "about.html" differs'
        in result.out
    )
    assert 'on public/index.html:1:1 as About.html "to 0"\n      perhaps about.html\n' in result.out
    places = [
        r["locations"][0]["physicalLocation"]
        for r in json.loads((audit.folder / "r.sarif").read_text())["runs"][0]["results"]
    ]
    region = {"startLine": 1, "startColumn": 17}
    assert {"artifactLocation": {"uri": "public/s.css"}, "region": region} in places


def test_base_url(elsewhere, audit):
    other = elsewhere({"/shop": ""})
    pages = [
        "/docs/a",
        f"{other.url}/docs/a.html#x",
        f"{other.url}/docs/gone",
        "/shop",
        "../nothing",
        "/docs",
    ]
    write(audit.folder / "out", {"index.html": links(*pages), "a.html": "<p id=x>"})
    result = audit("out", base_url=f"{other.url}/docs", private="check")
    assert found(result) == [f"out/index.html:3 {pages[2]}", "out/index.html:5 ../nothing"]
    assert set(other.asked) == {"/shop", "/nothing"}


def test_nothing_outside_is_read(serve, audit):
    site = serve({"/away": redirect((audit.folder / "secret.html").as_uri())})
    write(
        audit.folder,
        {"secret.html": links(f"{site.url}/leak"), "private/a.html": links(f"{site.url}/leak")},
    )
    hrefs = [
        "../secret.html#x",
        "%2e%2e/secret.html#x",
        "..%2fsecret.html",
        "link.html#x",
        "dir/a.html#x",
        "dir/none",
        "pipe.html",
        (audit.folder / "secret.html").as_uri(),
        f"{site.url}/away",
    ]
    write(
        audit.folder / "docs",
        {"a.md": "\n".join(f"[a]({href})" for href in hrefs), "b.html": links("../secret.html")},
    )
    (audit.folder / "docs/link.html").symlink_to("../secret.html")
    (audit.folder / "docs/dir").symlink_to("../private")
    os.mkfifo(audit.folder / "docs/pipe.html")
    result = audit("docs", private="check")
    assert found(result) == ["docs/a.md:3 ..%2fsecret.html", "docs/b.html:1 ../secret.html"]
    assert (set(site.asked), list(result.skipped.values())) == ({"/away"}, ["scheme"] * 5)


def test_a_repository_is_read_as_github_shows_it(audit):
    write(audit.folder, {
        ".gitignore": "build/\nnode_modules/\n*.draft.md\n", "LICENSE": "", "src/a.py": "\n\n\n", "a.png": b"\0",
        "README.md": "# Use it\n[a](docs) [b](src/) [c](src/a.py#L3) [d](docs/guide) [e](../../issues)",
        "docs/README.md": "[a](../README.md#use-it) [b](/LICENSE) [c](/README.md#none) [d](../other.md#x)",
        "other.md": "# X\n[a](not-named)", "docs/a.draft.md": "[a](no)", "docs/node_modules/a.md": "[a](no)",
        "build/index.html": links("gone"),
    })  # fmt: skip
    git(audit.folder, "init")
    assert found(audit("README.md", extra=["docs/"])) == [
        "README.md:2 docs/guide",
        "docs/README.md:1 /README.md#none",
    ]
    assert found(audit("build")) == ["build/index.html:1 gone"]
    for seed, cause in (
        ("src", "no HTML or Markdown file"),
        ("./a.png", "is not a text, PDF or Office file"),
        ("nothing", "not a URL, a folder or a file"),
    ):
        refused = audit(seed)
        assert (refused.code, cause in refused.err) == (2, True)


def test_findings_are_known_in_another_checkout_and_fixed_when_mended(audit):
    for name in ("one", "two"):
        write(audit.folder / name, {"a.md": "[a](b.md)"})
    (audit.folder / "known.json").write_text(audit("one").text)
    assert audit("two", db="two.db", baseline="known.json", fail_on="new").code == 0
    write(audit.folder / "one", {"b.md": ""})
    assert audit("one").run["counts"]["fixed"] == 1


def test_an_edited_folder_is_not_resumed(elsewhere, audit):
    slow = elsewhere({"/": Page(delay=600)})
    write(audit.folder / "docs", {"a.md": f"[a]({slow.url}/) [b](gone)"})
    first, again = (audit("docs", private="check", max_time=1).run["id"] for _ in range(2))
    write(audit.folder / "docs", {"a.md": "mended"})
    result = audit("docs", private="check")
    assert (first == again != result.run["id"], result.findings) == (True, [])


def test_files_with_workers(elsewhere, audit, redis):
    other = elsewhere()
    write(audit.folder / "docs", {"a.md": f"[a]({other.url}/gone) [b](gone)"})
    assert len(audit("docs", private="check", redis=redis.url).broken) == 2


def test_html_in_a_repository(audit):
    write(
        audit.folder,
        {
            "public/index.html": links("../src/a.png", "../b.png"),
            "src/a.png": "",
            "public/b.png": "",
            "public/blog/p.html": links("/b.png", "/"),
        },
    )
    write(audit.folder, {".gitignore": "made.html", "public/made.html": "", "README.md": ""})
    git(audit.folder, "init")
    result = audit("public")
    assert (found(result), "git ignores were not read: 1." in result.out) == (
        ["public/index.html:1 ../src/a.png"],
        True,
    )
    assert audit("public/blog/p.html").code == 0
    for seed in ("REDME.md", "index.html"):
        assert "there is no file" in audit(seed).err


def test_a_markdown_heading_is_found_in_any_letter_case(audit):
    page = "# Café Menu\n[a](#Café-Menu) [b](b.md#TWO) [c](c.html#Three) [d](#Other)"
    write(audit.folder, {"d/a.md": page, "d/b.md": "## Two", "d/c.html": "<p id=three>"})
    assert found(audit("d")) == ["d/a.md:2 #Other", "d/a.md:2 c.html#Three"]


def test_a_folder_whose_audit_was_killed_resumes_with_the_pages_left(simulate):
    write(simulate.folder / "site", {f"p{n}.html": links("gone") for n in range(200)})
    assert simulate(seed="site", concurrency=1, kill_after=150) is None
    simulate.site.log.clear()
    result = simulate(seed="site", concurrency=1)
    assert (result.code, len(result.findings[0]["sources"])) == (1, 200)
    assert 50 < len(simulate.site.log) < 100


def test_a_file_that_cannot_be_read_is_a_failed_seed(simulate, monkeypatch):
    def refuse(path, mode):
        if path.endswith("b.md"):
            raise PermissionError(13, "Permission denied")
        return open(path, mode)

    write(simulate.folder, {"site/a.md": "", "site/b.md": ""})
    monkeypatch.setattr(tree, "open", refuse, raising=False)  # Root may read any real file.
    result = simulate(seed="site")
    assert (result.code, result.run["reason"]) == (3, "seed_failed")
    assert "b.md failed: cannot read it: Permission denied" in result.run["detail"]
