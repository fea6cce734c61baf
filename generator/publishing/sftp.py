"""An SFTP server, reached through the system's `ssh`, so that keys, agents, jump hosts and known_hosts all apply."""

import posixpath
import queue
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import IO, cast
from urllib.parse import unquote, urlsplit

import paramiko
from paramiko.sftp import CMD_EXTENDED

from generator.errors import TallybookError, UsageError
from generator.publishing.storage import Storage

CHUNK_BYTES = 32768
# On the command line these win over any configuration: never ask, and never trust a host that is not known.
SSH_OPTIONS = (
    *("BatchMode=yes", "StrictHostKeyChecking=yes", "NoHostAuthenticationForLocalhost=no", "ForwardAgent=no"),
    *("ClearAllForwardings=yes", "ConnectTimeout=30", "ServerAliveInterval=15", "ServerAliveCountMax=4"),
)


class SshChannel:
    """An `ssh` process, in the shape of the channel that paramiko's SFTP client talks through."""

    def __init__(self, command: list[str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._errors, bufsize=0)
        except FileNotFoundError:
            self._errors.close()
            raise TallybookError("Publishing to sftp:// needs the ssh program. Install OpenSSH's client.") from None
        self._input, self._output = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)

    def send(self, data: bytes) -> int:
        try:
            return self._input.write(data)
        except OSError:
            return 0  # Which paramiko takes for the end of the connection.

    def recv(self, size: int) -> bytes:
        return self._output.read(size)

    def recv_ready(self) -> bool:
        return True

    def get_name(self) -> str:
        return "ssh"

    def last_words(self) -> str:
        self._stop()
        self._errors.seek(0)
        return " ".join(self._errors.read().decode(errors="replace").strip().splitlines()[-2:]).rstrip(".")

    def close(self) -> None:
        self._stop()
        self._errors.close()

    def _stop(self) -> None:
        self._input.close()
        try:
            self._process.wait(2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._output.close()


class SftpStorage(Storage):
    def __init__(self, url: str, today: date, ssh_config: Path | None) -> None:
        super().__init__(url, today)
        self._command, self._root = _parse(url, ssh_config)
        self._channels: list[SshChannel] = []
        self._idle: queue.SimpleQueue[tuple[SshChannel, paramiko.SFTPClient]] = queue.SimpleQueue()
        self._folders: set[str] = {"", "/"}

    def listing(self, folder: str) -> dict[str, int | None]:
        with self._session(folder) as (client, remote), suppress(FileNotFoundError):
            entries = client.listdir_attr(remote)
            return {entry.filename: None if stat.S_ISDIR(entry.st_mode or 0) else entry.st_size for entry in entries}
        return {}

    def read(self, path: str) -> bytes | None:
        with self._session(path) as (client, remote), suppress(FileNotFoundError), client.open(remote) as stream:
            stream.prefetch()
            return stream.read()
        return None

    def write(self, path: str, data: bytes) -> None:
        with self._session(path) as (client, remote):
            partial = posixpath.join(self._root, self.partial_path())
            self._make_folder(client, posixpath.dirname(partial))
            try:
                _send(client, partial, data)
                self._make_folder(client, posixpath.dirname(remote))
                _replace(client, partial, remote)
            except OSError:
                with suppress(OSError):
                    client.remove(partial)
                raise

    def duplicate(self, original: str, path: str) -> bool:
        with self._session(path) as (client, remote), suppress(OSError):
            self._make_folder(client, posixpath.dirname(remote))
            # paramiko has no public call for this extension of OpenSSH.
            request = client._request  # type: ignore[attr-defined]
            request(CMD_EXTENDED, "hardlink@openssh.com", posixpath.join(self._root, original), remote)
            return True
        return False

    def delete(self, path: str) -> None:
        with self._session(path) as (client, remote), suppress(FileNotFoundError):
            client.remove(remote)

    def delete_if_empty(self, folder: str) -> None:
        with self._session(folder) as (client, remote), suppress(OSError):
            self._folders.discard(remote)
            client.rmdir(remote)

    def close(self) -> None:
        for channel in self._channels:
            channel.close()

    @contextmanager
    def _session(self, path: str) -> Iterator[tuple[paramiko.SFTPClient, str]]:
        """Lends a connection to one thread, with the server's name for `path`."""
        try:
            channel, client = self._idle.get_nowait()
        except queue.Empty:
            self._channels.append(channel := SshChannel(self._command))
            client = None
        try:
            client = client or paramiko.SFTPClient(cast(paramiko.Channel, channel))
            yield client, posixpath.join(self._root, path)
        except (EOFError, paramiko.SSHException, paramiko.SFTPError) as error:
            cause = channel.last_words() or f"the connection ended ({error})"
            remedy = (
                "Get the server's key from its administrator, and add it to known_hosts."
                if "Host key" in cause
                else "Check that `sftp` reaches it without asking for anything, then publish again."
            )
            raise TallybookError(f"{self.address}: {cause}. {remedy}") from None
        except OSError as error:
            raise OSError(
                error.errno, f"the server says: {error.strerror or error}", f"{self.address}/{path}"
            ) from None
        self._idle.put((channel, client))

    def _make_folder(self, client: paramiko.SFTPClient, folder: str) -> None:
        if folder in self._folders:
            return
        try:
            client.stat(folder)
        except FileNotFoundError:
            self._make_folder(client, posixpath.dirname(folder))
            try:
                client.mkdir(folder)
            except OSError as refusal:
                try:
                    client.stat(folder)  # Another thread or run may have made it meanwhile.
                except FileNotFoundError:
                    raise refusal from None
        self._folders.add(folder)


def _parse(url: str, ssh_config: Path | None) -> tuple[list[str], str]:
    """Returns the command that connects, and the folder on the server."""
    form = "Write the target as sftp://user@host/folder, or sftp://user@host/~/folder in the user's home."
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise UsageError(f"The host or port of the target is not valid. {form}") from None
    if parts.password is not None:
        raise UsageError("The target holds a password, which others could read. Take it out, and use an SSH key.")
    if not parts.hostname or not parts.path or parts.query or parts.fragment:
        raise UsageError(f"{url} does not name a host and a folder. {form}")
    command = ["ssh", "-T", *(f"-o{option}" for option in SSH_OPTIONS)]
    command += ["-F", str(ssh_config)] if ssh_config else []
    command += ["-p", str(port)] if port else []
    command += ["-l", unquote(parts.username)] if parts.username else []
    root = unquote(parts.path) + "/"
    return [*command, "-s", "--", parts.hostname, "sftp"], posixpath.normpath(root.removeprefix("/~/"))


def _send(client: paramiko.SFTPClient, path: str, data: bytes) -> None:
    with client.open(path, "wb", bufsize=0) as stream:
        for start in range(0, len(data), CHUNK_BYTES):
            # paramiko drops the errors of pipelined writes, unless a last write that is not pipelined collects them.
            stream.set_pipelined(start + CHUNK_BYTES < len(data))
            stream.write(data[start : start + CHUNK_BYTES])
    # It also drops an error on closing, which is when some servers find that the disk is full.
    if client.stat(path).st_size != len(data):
        raise OSError("only a part of the file was stored")


def _replace(client: paramiko.SFTPClient, partial: str, final: str) -> None:
    with suppress(OSError):
        client.posix_rename(partial, final)
        return
    # Without OpenSSH's extension a rename replaces nothing, so the old file has to step aside for a moment.
    aside = f"{partial}.old"
    with suppress(FileNotFoundError):
        client.rename(final, aside)
    try:
        client.rename(partial, final)
    except OSError:
        with suppress(OSError):
            client.rename(aside, final)
        raise
    with suppress(FileNotFoundError):
        client.remove(aside)
