"""SSH signatures, made and checked by the same `ssh-keygen` that an auditor would use."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from generator.errors import TallybookError, UsageError

NAMESPACE = "tallybook"
_ARMOUR = re.compile(rb"-----BEGIN SSH SIGNATURE-----\r?\n[A-Za-z0-9+/=\r\n]+-----END SSH SIGNATURE-----\r?\n")


@dataclass(frozen=True)
class Signer:
    fingerprint: str
    identity: str | None
    """Its name in the list of allowed signers; None if it is not there, or there is no list."""


def sign(message: bytes, key: Path) -> bytes:
    signing = _ssh_keygen("sign", "-n", NAMESPACE, "-f", key, message=message)
    if signing.returncode:
        cause = signing.stderr.decode(errors="replace").strip().rpartition("\n")[2].rstrip(".")
        raise UsageError(
            f"Cannot sign with {key}: {cause}. Give a private SSH key that only you can read, "
            "or the public key of one that ssh-agent holds."
        )
    return signing.stdout


def check_signature(message: bytes, signature: Path, signers: Path | None) -> Signer | None:
    """Returns who signed `message`, or None if `signature` is nobody's signature of it."""
    # ssh-keygen ignores whatever follows the last line, and a changed file must always show.
    if not signature.is_file() or not _ARMOUR.fullmatch(signature.read_bytes()):
        return None
    checking = _ssh_keygen("check-novalidate", "-n", NAMESPACE, "-s", signature, message=message)
    fingerprint = re.search(rb"SHA256:\S+", checking.stdout)
    if checking.returncode or not fingerprint:
        return None
    return Signer(fingerprint[0].decode(), _identify(message, signature, signers) if signers else None)


def _identify(message: bytes, signature: Path, signers: Path) -> str | None:
    candidates = _ssh_keygen("find-principals", "-s", signature, "-f", signers).stdout.decode(errors="replace")
    for identity in candidates.splitlines():
        options = ("-n", NAMESPACE, "-s", signature, "-f", signers, "-I", identity)
        if not _ssh_keygen("verify", *options, message=message).returncode:
            return identity
    return None


def _ssh_keygen(*arguments: str | Path, message: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["ssh-keygen", "-Y", *arguments], input=message, capture_output=True, check=False)
    except FileNotFoundError:
        raise TallybookError("Signatures need the ssh-keygen program. Install OpenSSH 8.2 or later.") from None
