"""Certificates for test servers."""

import ssl
from datetime import UTC, datetime, timedelta

import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Authority:
    def __init__(self, folder):
        self.ca = trustme.CA()
        self._folder = folder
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

    def issue(self, *names, common_name="leaf", self_signed=False):
        """Return a key and its certificate, of kinds that trustme will not make."""
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])
        issuer = x509.load_pem_x509_certificate(self.ca.cert_pem.bytes()).subject
        signer = serialization.load_pem_private_key(self.ca.private_key_pem.bytes(), None)
        builder = x509.CertificateBuilder(
            subject if self_signed else issuer,
            subject,
            key.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=1),
            now + timedelta(days=90),
        )
        if names:
            listed = x509.SubjectAlternativeName(map(x509.DNSName, names))
            builder = builder.add_extension(listed, critical=False)
        return key, builder.sign(key if self_signed else signer, hashes.SHA256())

    def unusual_context(self, *names, **keywords):
        key, certificate = self.issue(*names, **keywords)
        pem, path = serialization.Encoding.PEM, self._folder / "leaf.pem"
        private = key.private_bytes(
            pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        path.write_bytes(private + certificate.public_bytes(pem))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.set_ciphers("DEFAULT:@SECLEVEL=0")
        context.load_cert_chain(path)
        return context


def context_for(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    return context
