"""The three kinds of target: a folder, and OpenSSH's server and an S3 server on loopback."""

import getpass
import logging
import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import boto3
from moto.server import ThreadedMotoServer

from tests.commands import run, tree
from tests.sealing.support import make_key, require_program, write

HOST = "127.0.0.1"


class Folder:
    def __init__(self, folder):
        self.folder, self.arguments = folder, [folder]

    def command(self, source, *arguments):
        return ["publish", source, *self.arguments, *arguments]

    def publish(self, source, *arguments, expect=0):
        return run(*self.command(source, *arguments), expect=expect)

    def fetch(self):
        """A local folder with what the target holds now."""
        return self.folder

    def files(self):
        return tree(self.fetch())

    def put(self, path, text):
        write(self.folder / path, text)

    def remove(self, path):
        (self.folder / path).unlink()


class Sftp(Folder):
    def __init__(self, folder, port, config):
        self.folder = folder
        self.arguments = [f"sftp://{getpass.getuser()}@{HOST}:{port}{quote(str(folder))}", "--ssh-config", config]


class Bucket(Folder):
    PREFIX = "team/reports/"

    def __init__(self, mirror, environment):
        self.folder, self.name = mirror, f"bucket-{secrets.token_hex(4)}"
        self.arguments = [f"s3://{self.name}/{self.PREFIX}"]
        self.client = boto3.Session().client("s3", endpoint_url=environment["AWS_ENDPOINT_URL"])
        self.client.create_bucket(Bucket=self.name)

    def get(self, path):
        return self.client.get_object(Bucket=self.name, Key=self.PREFIX + path)

    def fetch(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        for file in self.client.list_objects_v2(Bucket=self.name).get("Contents", []):
            path = file["Key"].removeprefix(self.PREFIX)
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(self.get(path)["Body"].read())
        return self.folder

    def put(self, path, text):
        self.client.put_object(Bucket=self.name, Key=self.PREFIX + path, Body=text.encode())

    def remove(self, path):
        self.client.delete_object(Bucket=self.name, Key=self.PREFIX + path)


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def ssh_server(folder, command="internal-sftp"):
    """Yields the port, and a client configuration that names its own key and known_hosts."""
    sshd, port = require_program("sshd", "openssh-server"), free_port()
    host_key, user_key = make_key(folder, "host")[0], make_key(folder, "user")[0]
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # As root, sshd needs this; the system's service would make it.
    write(
        folder / "sshd_config",
        f"ListenAddress {HOST}:{port}\nHostKey {host_key}\nAuthorizedKeysFile {user_key}.pub\nPidFile none\n"
        "StrictModes no\nUsePAM no\nAuthenticationMethods publickey\nDisableForwarding yes\n"
        f"Subsystem sftp internal-sftp\nForceCommand {command}\n",
    )
    write(folder / "known_hosts", f"[{HOST}]:{port} {(folder / 'host.pub').read_text()}")
    write(
        folder / "config",
        f"IdentityFile {user_key}\nIdentitiesOnly yes\nIdentityAgent none\nKexAlgorithms curve25519-sha256\n"
        f"UserKnownHostsFile {folder / 'known_hosts'}\nGlobalKnownHostsFile none\n",
    )
    log = folder / "log"
    log.touch()
    with subprocess.Popen([sshd, "-D", "-f", folder / "sshd_config", "-E", log]) as server:
        try:
            while "Server listening" not in log.read_text():
                assert server.poll() is None, log.read_text()
                time.sleep(0.01)
            yield port, folder / "config"
        finally:
            server.terminate()


@contextmanager
def s3_server():
    """Yields the environment that leads a client to this server, and to nothing else."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer(HOST, 0, verbose=False)
    server.start()
    try:
        yield {
            "AWS_ENDPOINT_URL": f"http://{HOST}:{server.get_host_and_port()[1]}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_MAX_ATTEMPTS": "1",
        }
    finally:
        server.stop()
