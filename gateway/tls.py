"""The certificate for HTTPS: the user's own, or one that is made and kept in the home folder."""

from __future__ import annotations

import ssl
from datetime import datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from gateway.hosts import EVERYWHERE, as_address, is_loopback, machine_names, network_addresses
from gateway.settings import Settings, SettingsError, write_privately

_LIFE = timedelta(days=397)
"""The most that Apple's devices accept."""
_RENEWED_WITH = timedelta(days=30)


def certificate_files(settings: Settings, now: datetime) -> tuple[Path, Path] | None:
    """The certificate and its key, or None for plain HTTP."""
    if settings.certificate:
        return _usable(settings.certificate.expanduser(), (settings.key or settings.certificate).expanduser())
    if settings.key:
        raise SettingsError("A key was given without its certificate.")
    if not settings.https:
        return None
    certificate, key, names = settings.home / "certificate.pem", settings.home / "key.pem", _names(settings)
    if not _still_serves(certificate, key, names, now):
        _generate(certificate, key, names, now)
    return certificate, key


def fingerprint(certificate: Path) -> str:
    return x509.load_pem_x509_certificates(certificate.read_bytes())[0].fingerprint(hashes.SHA256()).hex(":").upper()


def _usable(certificate: Path, key: Path) -> tuple[Path, Path]:
    for file in (certificate, key):
        if not file.is_file():
            raise SettingsError(f"There is no file called {file}.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise SettingsError(
            f"{certificate} and {key} aren't a PEM certificate and its key, without a passphrase: {error.strerror}"
        ) from None
    return certificate, key


def _names(settings: Settings) -> list[x509.GeneralName]:
    hosts = ["localhost", "127.0.0.1", "::1", *settings.allowed_hosts]
    hosts += [] if is_loopback(settings.host) else machine_names()
    hosts += network_addresses() if settings.host in EVERYWHERE else [settings.host]
    return [
        x509.IPAddress(address) if (address := as_address(host)) else x509.DNSName(host.encode("idna").decode())
        for host in dict.fromkeys(host.lower() for host in hosts)
    ]


def _still_serves(certificate: Path, key: Path, names: list[x509.GeneralName], now: datetime) -> bool:
    """It is kept while it can be, as each new one has to be accepted on every device."""
    try:
        _usable(certificate, key)
        kept = x509.load_pem_x509_certificate(certificate.read_bytes())
        covered = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (SettingsError, ValueError, x509.ExtensionNotFound):
        return False
    return set(names) <= set(covered) and now + _RENEWED_WITH < kept.not_valid_after_utc


def _generate(certificate: Path, key_file: Path, names: list[x509.GeneralName], now: datetime) -> None:
    """It is no authority: a device that trusts it trusts no other site for that."""
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Saychain")
    start = now - timedelta(days=1)
    made = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    write_privately(key_file, key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    write_privately(certificate, made.public_bytes(pem))
