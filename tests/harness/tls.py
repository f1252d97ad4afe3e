"""Certificates for test servers."""

import ssl
from datetime import UTC, datetime, timedelta

import trustme


class Authority:
    def __init__(self, folder):
        self.ca = trustme.CA()
        self.file = folder / "ca.pem"
        self.ca.cert_pem.write_to_path(self.file)

    def context(self, *names, days=90):
        now = datetime.now(UTC)
        certificate = self.ca.issue_cert(
            *names or ("127.0.0.1", "127.0.0.2"),
            not_before=now - timedelta(days=100),
            not_after=now + timedelta(days=days),
        )
        return context_for(certificate)


def context_for(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    return context
