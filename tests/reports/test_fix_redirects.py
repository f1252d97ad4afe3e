"""`linkspider fix` on links that redirect."""

import re

from harness.folders import git, write
from harness.server import links, redirect


def test_fix_changes_only_the_bytes_of_moved_links(elsewhere, audit):
    site = elsewhere(
        {
            "/old": redirect("/new(1)?a=1&b=2", 301),
            "/new(1)?a=1&b=2": "",
            "/older": "",
            "/temp": redirect("/older"),
            "/dead": redirect("/none", 301),
            "/deep/x": redirect("/", 301),
            "/": "",
        }
    )
    old = f"{site.url}/old"
    files = {
        "a.md": "\ufeff[{old}](@#part) `{old}` <@> @.\r\n[x]({old}er) [t]({base}/temp) [d]({base}/dead) [h]({base}/deep/x) [r][r]\r\n\r\n    {old}\r\n\r\n[r]: @\r\n<!-- linkspider-ignore -->\r\n[s]({old}) [g](instal.md)",
        "b.html": "<p>{old}</p><a href='@#x'>{old}</a><!-- {old} -->\n",
        "install.md": "",
    }

    def version(markdown, html):
        return {
            name: text.format(old=old, base=site.url)
            .replace("@", markdown if name == "a.md" else html)
            .encode()
            for name, text in files.items()
        }

    def on_disk():
        return {path.name: path.read_bytes() for path in (audit.folder / "docs").iterdir()}

    before, after = (
        version(old, old),
        version(f"{site.url}/new%281%29?a=1&b=2", f"{site.url}/new(1)?a=1&amp;b=2"),
    )
    write(audit.folder / "docs", before)
    with (audit.folder / "fix.diff").open("wb") as diff:
        audit.command("linkspider", "fix", "docs", "--private=check", stdout=diff)
    assert on_disk() == before
    assert (
        "instal.md may mean install.md (not changed)\n--guesses would make those changes too.\n--write would replace 5 links in 2 files."
        in (audit.folder / "fix.diff").read_text()
    )
    git(audit.folder, "apply", "fix.diff")
    assert on_disk() == after
    write(audit.folder / "docs", before)
    (audit.folder / "docs/b.html").chmod(0o751)
    assert audit.command("linkspider", "fix", "docs", "--private=check", "--write").code == 0
    assert (on_disk(), (audit.folder / "docs/b.html").stat().st_mode & 0o777) == (after, 0o751)


def test_fix_leaves_what_is_not_safe_or_not_named(elsewhere, audit):
    site = elsewhere(
        {
            "/part": redirect("/new#a", 301),
            "/own": redirect("/login", 301),
            "/old": redirect("/new", 301),
        },
        "",
    )
    files = {
        "a.html": links(f"{site.url}/part", f"{site.url}/own") + '<link href="a.css">',
        "a.css": f"@import '{site.url}/old';",
    }
    write(audit.folder / "docs", files)
    result = audit.command("linkspider", "fix", "docs", "--write", "--private=check")
    assert [(audit.folder / "docs" / name).read_text() for name in ("a.html", "a.css")] == list(
        files.values()
    )
    assert (result.out.count("(not changed)"), result.out.count("by hand")) == (1, 1)
    assert "/login" not in result.out


def test_fix_says_what_it_could_not_see_or_replace(elsewhere, audit):
    site = elsewhere({"/a": redirect("/new", 301), "/b": redirect("/new", 301), "/new": ""})
    write(audit.folder / "docs", {"a.md": f"[a]({site.url}/a) [b]({site.url}/b?utm=1)"})
    assert "--private check" in audit.command("linkspider", "fix", "docs").out
    out = audit.command("linkspider", "fix", "docs", "--private=check", "--strip-params=utm").out
    assert f"replace {site.url}/b with {site.url}/new by hand" in out
    assert "--write would replace 1 link in 1 file" in out


def test_fix_crosses_to_another_domain_only_with_guesses(serve, audit):
    moves = {"birds.test/": "slots.test/", "old.kit.test/a": "new.kit.test/a", "gone.test/b/c": "corp.test/"}  # fmt: skip
    web = serve({f"http://{old}": redirect(f"http://{new}", 301) for old, new in moves.items()}, "")
    write(audit.folder, {"a.md": "".join(f"<http://{old}>\n" for old in moves)})

    def fixed(*flags):
        audit.command("linkspider", "fix", "a.md", "--write", "--proxy", web.url, *flags)
        return re.findall("<http://(.*)>", (audit.folder / "a.md").read_text())

    assert fixed() == ["birds.test/", "new.kit.test/a", "gone.test/b/c"]
    assert fixed("--guesses") == ["slots.test/", "new.kit.test/a", "gone.test/b/c"]
