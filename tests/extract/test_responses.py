"""What a response gives when it has no body to read."""

import subprocess
import sys

import pytest
from harness.reading import found, read


def test_image_and_missing_page_load_no_parser():
    code = """
import sys
from linkspider.core.records import *
from linkspider.extract.responses import to_result
request = FetchRequest(1, RequestKind.LINK, "http://site.test/", ReadMode.LINKS, AddressPolicy.ANY)
for status, type in (200, "image/png"), (404, "text/html"), (200, "text/html"):
    to_result(request, status, {"content-type": type}, b"", None)
    print("turbohtml" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.split() == ["False", "False", "True"]


@pytest.mark.parametrize(("type", "is_document"), [("text/html", True), ("image/png", False)])
def test_empty_page_is_still_a_document(type, is_document):
    assert (read("", type).document is not None) == is_document


def test_refresh_header_of_a_file_that_is_not_read_is_a_link():
    assert found("", "application/zip", refresh="0;url=next") == ["next"]
