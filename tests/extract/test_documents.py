import io

from harness.server import Page, links
from pypdf import PdfWriter
from pypdf.annotations import Link


def pdf(*hrefs, password=None):
    """A page for each link."""
    writer, file = PdfWriter(), io.BytesIO()
    for number, href in enumerate(hrefs):
        writer.add_blank_page(100, 100)
        writer.add_annotation(number, Link(rect=(0, 0, 9, 9), url=href))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(file)
    return Page(file.getvalue(), type="application/pdf")


def test_links_in_internal_pdfs(serve, elsewhere, audit):
    other = elsewhere({"/x.pdf": pdf("/never")})
    site = serve(
        {"/": links("/a.pdf#page=2", "/locked.pdf", "/cut.pdf", "/open.pdf", f"{other.url}/x.pdf")}
    )
    site.pages |= {
        "/a.pdf": pdf("/", f"{site.url}/gone"),
        "/locked.pdf": pdf("/never", password="x"),
        "/open.pdf": pdf("/gone", password=""),
        "/cut.pdf": Page(pdf("/never").body[:200], type="application/pdf"),
    }
    result = audit(site.url)
    assert [(result.short(s["page"]), s["line"]) for s in result.finding("/gone")["sources"]] == [
        ("/a.pdf", 2),
        ("/open.pdf", 1),
    ]
    assert (result.warnings, list(result.broken)) == (
        dict.fromkeys(("/cut.pdf", "/locked.pdf"), "unreadable"),
        ["/gone"],
    )
    assert [result.finding(url)["detail"] for url in result.warnings] == [
        "the PDF is damaged",
        "the PDF is encrypted",
    ]
    assert ("/a.pdf page 2\n" in result.out, result.err) == (True, "")


def test_without_the_extra_the_summary_says_so(serve, audit):
    site = serve({"/": links("/a.pdf"), "/a.pdf": pdf("/gone")})
    assert "PDFs" not in audit(site.url).out
    program = """import sys
sys.modules["pypdf"] = None
from linkspider.app.cli import main
sys.exit(main())"""
    result = audit.command("python", "-c", program, "check", site.url)
    assert (result.code, "links inside PDFs were not read" in result.out) == (0, True)
