"""E-mail addresses, in any script."""

from email.errors import MessageError, NonASCIILocalPartDefect
from email.headerregistry import Address
from email.policy import SMTP

import idna

from generator.errors import UsageError


def checked_address(written: str) -> str:
    """Returns an address with its domain in ASCII, which every server takes. The part before the @ has no such form."""
    try:
        parsed = SMTP.header_store_parse("To", written)[1]
        defects = [defect for defect in parsed.defects if not isinstance(defect, NonASCIILocalPartDefect)]
        if written.isprintable() and len(parsed.addresses) == 1 and parsed.addresses[0].domain and not defects:
            (address,) = parsed.addresses
            if address.domain.isascii():
                return written
            # The standard library has the older IDNA, which would send mail for straße.example to strasse.example.
            domain = idna.encode(address.domain, uts46=True).decode()
            return str(Address(address.display_name, address.username, domain))
    except (ValueError, IndexError, AttributeError, MessageError):
        pass
    raise UsageError(f"{written!r} is not one e-mail address. Write it as ops@example.com, or Ops <ops@example.com>.")


def mailbox_of(written: str) -> str:
    """Returns what stays the same however an address is written: with or without a name, in either case."""
    (address,) = SMTP.header_store_parse("To", checked_address(written))[1].addresses
    return str(address.addr_spec).casefold()


def is_plain(address: Address) -> bool:
    """Says whether a server can take an address without the extension SMTPUTF8."""
    return address.addr_spec.isascii()
