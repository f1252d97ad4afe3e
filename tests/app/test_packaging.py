import subprocess
import sys
import zipfile

from harness.audits import BIN, ROOT
from harness.server import links


def test_wheel_holds_the_package_alone_and_works_from_any_folder(serve, audit):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", audit.folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = audit.folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"linkspider"}
        archive.extractall(audit.folder)
    script = "import sys, linkspider.app.cli as cli; print(cli.__file__); sys.exit(cli.main())"
    result = audit.command(
        sys.executable, "-c", script, "check", serve({"/": links("/gone")}).url, cwd="/"
    )
    assert (result.code, result.out.startswith(str(audit.folder))) == (1, True)


def test_the_smoke_test_passes_on_this_install(audit):
    result = audit.command(sys.executable, ROOT / "scripts" / "smoke_test.py", BIN / "linkspider")
    assert (result.code, result.err) == (0, "")
    assert result.out.endswith("the server's audit: ok\n")
