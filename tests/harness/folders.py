"""Makes folders and git repositories, and reads what an audit says of their links."""

import subprocess


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def git(folder, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
    command = ["git", *identity, "-C", folder, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(folder, files=None):
    write(folder, files or {})
    git(folder, "init", "-qb", "main")
    (folder / ".git/info/exclude").write_text("/audit.db*\n/report.*\n/home/\n/.cache/\n")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Change")


def markdown(*hrefs):
    return "".join(f"[link]({href})\n\n" for href in hrefs)


def found(result):
    """Each broken link as "file:line href"."""
    return sorted(
        f"{s['file']}:{s['line']} {s['href']}"
        for f in result.findings
        if f["verdict"] == "broken"
        for s in f["sources"]
    )


def hrefs(result, verdict="broken"):
    return {s["href"] for f in result.findings if f["verdict"] == verdict for s in f["sources"]}


def notes(result):
    return {note["kind"]: note["detail"] for note in result.run["notes"]}
