"""The certificate that this computer makes for itself. Nobody vouches for it, so a browser warns of it once."""

import os
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from dashboard.access.addresses import own_addresses, short_name

_LASTS = timedelta(days=820)  # Apple's systems refuse more than 825.
_RENEWED_WITH, _CLOCKS_DIFFER_BY = timedelta(days=30), timedelta(days=2)


def tls_context(folder: Path) -> ssl.SSLContext:
    """It outlives a change of address, since a new one makes every browser warn again. Raises OSError."""
    path, context = folder / "certificate.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with suppress(FileNotFoundError, ValueError, ssl.SSLError):  # A damaged one is replaced.
        if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > datetime.now(UTC) + _RENEWED_WITH:
            context.load_cert_chain(path, password="")
            return context
    _store(_key_and_certificate(), path)
    context.load_cert_chain(path)
    return context


def _key_and_certificate() -> bytes:
    key, begins = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - _CLOCKS_DIFFER_BY
    owner = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "cardref")])
    names = [x509.DNSName(name) for name in ("localhost", f"{short_name()}.local") if name.isascii()]
    addresses = [x509.IPAddress(ip_address(each)) for each in own_addresses()]
    certificate = (
        x509.CertificateBuilder(owner, owner, key.public_key(), x509.random_serial_number(), begins, begins + _LASTS)
        .add_extension(x509.SubjectAlternativeName([*names, *addresses]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate.public_bytes(Encoding.PEM)


def _store(content: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.touch(0o600)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
