"""Suggestions that can be pasted, and `linkspider fix` after a rename."""

import json

import pytest
from harness.folders import commit, git, markdown, write

from linkspider.reports.hrefs import replacement

FILLER = "Some more words.\n\n" * 20


@pytest.mark.parametrize(
    ("href", "url", "to", "expected"),
    [
        ("b.md#x", "d/b.md", "e/c.md", "../e/c.md#x"),
        ("./b.md?raw=1", "d/b.md", "d/c.md", "./c.md?raw=1"),
        ("../e/b.md", "e/b.md", "d/c.md", "c.md"),
        ("b", "d/b", "d/b.md", "b.md"),
        ("/d/b.md", "d/b.md", "e/my%20caf%C3%A9(1).md", "/e/my%20café%281%29.md"),
        ("/img/a.png", "static/img/a.png", "static/b.png", "/b.png"),
        ("b.html#x", "d/b.md", "d/e/c.md", "e/c.html#x"),
        ("../b/", "d/b.md", "d/e/index.md", "../e/"),
        ("/docs/b", "d/b?build=route", "d/01-c.mdx?address=/repo/d/c", "/docs/c"),
        ("/d/b.html", "d/b.md", "_posts/c.md?address=", None),
        ("/a.png", "static/a.png", "assets/a.png", None),
        ("e/", "d/e/", "d/f/README.md", "f/"),
        ("/b", "b", "n/b.html", "/n/b"),
        ("/d/", "d/", "", "/"),
        ("{% link d/b.md %}#x", "d/b.md", "e/c.md", "{% link e/c.md %}#x"),
        ('{{< ref "b.md#x" >}}', "d/b.md#x", "d/b.md#y", '{{< ref "b.md#y" >}}'),
        ("#x", "d/a.md#x", "d/a.md#caf%C3%A9", "#café"),
        ("../e#x", "e/README.md#x", "e/README.md#y", "../e#y"),
        ("https://site.test/kit/b.html", "d/b.html", "d/c.html", "https://site.test/kit/c.html"),
    ],
)
def test_a_suggestion_is_written_in_the_manner_of_its_link(href, url, to, expected):
    page, url, to = (f"file:///repo/{each}" for each in ("d/a.md", url, to))
    assert replacement(page, href, url, to) == expected


def fix(audit, *flags):
    result = audit.command("linkspider", "fix", ".", "--offline", "--write", *flags)
    assert result.code == 0
    return result.out


@pytest.mark.parametrize("how", ["moved", "staged", "committed"])
def test_links_into_a_moved_file_and_out_of_it_follow(audit, how):
    def files(guide, notes, image):
        notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": [f"[a]({guide})"]}]})
        return {
            "README.md": f"[docs/guide.md]({guide}#linux) `docs/guide.md` [docs/guide.md] [b](gone.md)\r\n\r\n[docs/guide.md]: /{guide}\r\n",
            "a.rst": f"`a <{guide}>`_", "a.ipynb": notebook, "a.html": f'<a href="{guide}">docs/guide.md</a>',
            guide: f"## Linux\n\n[notes.md]({notes}) ![a]({image}) [c](#linux)\n\n{FILLER}", "docs/notes.md": "", "a.png": "a",
        }  # fmt: skip

    folder, new = audit.folder, "manual/setup/start.md"
    commit(folder, files("docs/guide.md", "notes.md", "../a.png"))
    (folder / new).parent.mkdir(parents=True)
    (folder / "docs/guide.md").rename(folder / new)
    if how == "staged":
        git(folder, "add", "-A")
    elif how == "committed":
        (folder / new).rename(folder / "between.md")
        commit(folder)
        git(folder, "mv", "between.md", new)
        commit(folder)
    assert "Replaced 7 links in 5 files." in fix(audit)
    expected = files(new, "../../docs/notes.md", "../../a.png")
    assert {name: (folder / name).read_bytes().decode() for name in expected} == expected


def test_a_generators_own_kinds_of_link_follow_too(audit):
    def page(folder):
        return markdown(f"{{% link {folder}/b.md %}}#x", f"/{folder}/b.html", f"{folder}/c.txt")

    commit(audit.folder, {"_config.yml": "", "a.md": page("old"), "old/b.md": f"# X\n{FILLER}", "old/c.txt": "c"})  # fmt: skip
    write(audit.folder, {".github/README.md": markdown("../old/")})
    git(audit.folder, "mv", "old", "new")
    fix(audit)
    assert (audit.folder / "a.md").read_text() == page("new")
    assert (audit.folder / ".github/README.md").read_text() == markdown("../new/")


def test_a_renamed_heading_and_a_near_name_are_taken_only_with_guesses(audit):
    links = markdown("guide.md#linux", "guide.md#mac", "gide.md", "guide.md#removed")
    commit(
        audit.folder,
        {"a.md": links, "guide.md": "# Linux\nIt runs.\n# Mac\n# Removed\nOld words.\n"},
    )
    commit(audit.folder, {"guide.md": "# Free systems\nIt runs.\n# Mac\n# Sponsors\nNew words.\n"})
    out = fix(audit)
    assert "a.md:1:1: guide.md#linux may mean guide.md#free-systems (not changed)" in out
    assert (audit.folder / "a.md").read_text() == links
    fix(audit, "--guesses")
    mended = markdown("guide.md#free-systems", "guide.md#mac", "guide.md", "guide.md#removed")
    assert (audit.folder / "a.md").read_text() == mended


@pytest.mark.parametrize(
    ("config", "page", "href", "move", "expected"),
    [
        ("hugo.toml", "content/d/a.md", "../b/", ("content/d/a.md", "content/e/a.md"), "../../d/b/"),
        ("hugo.toml", "content/d/a.md", "/d/b/", ("content/d/b.md", "content/E/My Page.md"), "/e/my-page/"),
        ("docusaurus.config.js", "docs/d/a.md", "/docs/d/b", ("docs/d/b.md", "docs/02-e/01-c.md"), "/docs/e/c"),
        (".vitepress/config.js", "d/a.md", "/d/b", ("d/b.md", "e/index.md"), "/e/"),
        ("_config.yml", "d/a.md", "/d/b.html", ("d/b.md", "_posts/2020-01-01-b.md"), "/d/b.html"),
        ("mkdocs.yml", "docs/a.md", "b.md", ("docs/b.md", "other/b.md"), "b.md"),
    ],
)  # fmt: skip
def test_an_address_is_the_generators_own_or_is_left_alone(
    audit, config, page, href, move, expected
):
    folder, (old, new) = audit.folder, move
    commit(folder, {config: "", page: markdown(href), page.replace("a.md", "b.md"): FILLER})
    (folder / new).parent.mkdir(exist_ok=True)
    git(folder, "mv", old, new)
    fix(audit)
    assert (folder / (new if old == page else page)).read_text() == markdown(expected)


def test_what_only_looks_like_a_move_is_left_alone(audit):
    folder = audit.folder
    files = {"README.md": markdown("a/empty.py", "a/setup.md"), "a.rst": ".. image:: x.png\n", "page.md": markdown("x.md")}  # fmt: skip
    write(folder, {"docs/x.md": "In the manual.", "x.md": "At the top."})
    (folder / "docs/index.md").symlink_to("../page.md")
    commit(folder, {**files, "a/empty.py": "", "a/setup.md": FILLER, "x.png": "x"})
    git(folder, "mv", "a", "b")
    commit(folder)
    git(folder, "rm", "b/setup.md")
    commit(folder)
    commit(folder, {"b/setup.md": "Another page."})
    git(folder, "mv", "x.png", "my x.png")
    git(folder, "mv", "docs/x.md", "docs/y.md")
    fix(audit)
    assert {name: (folder / name).read_text() for name in files} == files


def test_a_heading_is_followed_through_a_move_of_its_file(audit):
    commit(audit.folder, {"a.md": markdown("b.md#install"), "b.md": f"# Install\n{FILLER}"})
    git(audit.folder, "mv", "b.md", "c.md")
    commit(audit.folder, {"c.md": f"# Setup\n{FILLER}"})
    for _ in range(2):
        fix(audit, "--guesses")
    assert (audit.folder / "a.md").read_text() == markdown("c.md#setup")


def test_a_link_that_is_only_in_doubt_is_never_touched(audit):
    page, text = "src/content/docs/brew.md", markdown("/", "/menu/")
    astro = {"astro.config.mjs": "import starlight from '@astrojs/starlight'"}
    commit(audit.folder, {**astro, "src/content/docs/index.md": "# Cafe", page: text})
    git(audit.folder, "mv", page, f"{page}x")
    commit(audit.folder)
    fix(audit, "--guesses")
    assert (audit.folder / f"{page}x").read_text() == text
