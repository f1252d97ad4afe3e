"""Our own commands put off parts of Scrapy. These tests fail if Scrapy moves those imports."""

import subprocess
import sys

from harness.server import links

DEFERRED = {"OpenSSL", "cryptography", "charset_normalizer", "twisted.internet.posixbase", "twisted.web.iweb"}  # fmt: skip
IMPORT = """
from linkspider.app import scrapy_import
with scrapy_import.deferring_unused_parts():
    import linkspider.spiders.links
"""


def output_of(code):
    return subprocess.check_output([sys.executable, "-W", "error", "-c", code], text=True).split()


def test_audit_loads_none_of_the_unused_parts(serve, audit):
    audit.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = audit(serve({"/": links("/gone")}).url)
    imported = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
    assert result.broken == {"/gone": "http_error"}
    assert "scrapy.crawler" in imported
    assert not imported & DEFERRED


def test_each_part_works_when_it_is_used_after_all():
    use = """
import sys, scrapy.http, scrapy.utils.log, scrapy.utils.reactor, scrapy.utils.response
print(scrapy.utils.response.response_status_message(200))
print(scrapy.utils.log.get_versions(["pyOpenSSL"])[0][0])
print(scrapy.http.response.text.from_bytes(b"plain").best().encoding)
print(scrapy.utils.reactor.asyncioreactor.AsyncioSelectorReactor.__name__, *sys.modules)
"""
    words = output_of(IMPORT + use)
    assert words[:5] == ["200", "OK", "pyOpenSSL", "ascii", "AsyncioSelectorReactor"]
    assert set(words) >= DEFERRED


def test_what_a_plugin_has_imported_stays_the_same_module():
    before = "import sys, charset_normalizer as a, twisted.web.http as b"
    after = "print(sys.modules['charset_normalizer'] is a, sys.modules['twisted.web.http'] is b)"
    assert output_of(before + IMPORT + after) == ["True", "True"]
