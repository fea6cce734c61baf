"""Posting a message with Apprise. An address is a secret, so nothing here or below may print it."""

import logging
import os
import re
import warnings
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from generator.alerts.message import Message
from generator.errors import TallybookError, UsageError

if TYPE_CHECKING:
    import apprise

MOST_CHARACTERS = 4000
SECONDS_TO_ANSWER = 30
_STATUS = re.compile(r"error=(\d{3})\b")
_TEAMS = "NotifyWorkflows"
"""Apprise gives it a limit of 1,000 characters, though Teams takes cards of 28 KB."""


def service_at(variable: str) -> "apprise.NotifyBase":
    """Returns the service whose address is in this environment variable."""
    try:
        import apprise
    except ImportError:
        raise UsageError("Posting needs Apprise. Install Tallybook with its extra `notify`.") from None
    if not (address := os.environ.get(variable, "").strip()):
        raise UsageError(f"The variable {variable} is not set. Put the webhook's address in it.")
    logging.getLogger("apprise").addFilter(_keep_only_status)
    logging.getLogger("urllib3").setLevel(logging.CRITICAL)
    # A redirect would turn the post into a GET, whose success says nothing. Apprise's logos are on another's host.
    asset = apprise.AppriseAsset(app_id="Tallybook", http_redirects=False, image_url_mask="", image_url_logo="")
    try:
        with warnings.catch_warnings(action="ignore"):
            service = apprise.Apprise.instantiate(address, asset)
            service = service or apprise.Apprise.instantiate(_plain_webhook(address), asset)
    except ValueError:
        service = None
    if service is None:
        raise UsageError(f"{variable} holds neither a webhook's https:// address nor a URL of Apprise. Paste it again.")
    # Apprise waits 4 s, and a post that is answered later would arrive again every night.
    service.socket_read_timeout = max(service.socket_read_timeout, SECONDS_TO_ANSWER)
    return service


def post(message: Message, service: "apprise.NotifyBase", variable: str) -> None:
    import apprise
    from apprise import NotifyFormat, NotifyType

    is_markdown = service.resolve_format(None) != NotifyFormat.TEXT
    limit = MOST_CHARACTERS if type(service).__name__ == _TEAMS else min(service.body_maxlen, MOST_CHARACTERS)
    body = message.body(is_markdown=is_markdown, most_characters=limit - len(message.title))
    if "text" in getattr(service, "payload_extras", ()):
        service.payload_extras["text"] = f"{message.title}\n{body}"  # type: ignore[attr-defined]
    with warnings.catch_warnings(action="ignore"):
        result = apprise.Apprise(service).notify(
            body,
            message.title,
            NotifyType.WARNING if message.has_trouble else NotifyType.SUCCESS,
            NotifyFormat.MARKDOWN if is_markdown else NotifyFormat.TEXT,
        )
    if not result:
        status = _STATUS.search(" ".join(entry.message for entry in result.logs()))
        cause = f"answered with status {status[1]}" if status else "could not be reached, or gave no answer in time"
        raise TallybookError(f"The service {cause}. Check the address in {variable}. The next run posts it again.")


def _keep_only_status(record: logging.LogRecord) -> bool:
    """Cuts a line of Apprise's log down to the HTTP status in it, and drops any other, since many hold the address."""
    status = _STATUS.search(record.getMessage())
    record.msg, record.args, record.exc_info = status[0] if status else "", (), None
    return bool(status)


def _plain_webhook(address: str) -> dict[str, Any]:
    """Returns what makes Apprise post JSON to exactly this address, with the key `text` that most receivers read."""
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or len(address.split()) > 1:
        raise ValueError
    return {
        "schema": "jsons" if parts.scheme == "https" else "json",
        "host": f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname,
        "port": parts.port,
        "user": parts.username and unquote(parts.username),
        "password": parts.password and unquote(parts.password),
        "fullpath": f"{parts.path}?{parts.query}" if parts.query else parts.path,
        "payload": {"text": ""},
    }
