"""A bucket in S3-compatible storage. The endpoint and credentials come from where the AWS tools find them."""

import base64
import hashlib
import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import PurePosixPath

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from generator.errors import TallybookError, UsageError
from generator.publishing.storage import Storage

# The built-in table, because the machine's own differs from one machine to the next.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    **dict.fromkeys(("", ".sig"), "text/plain"),
    ".js": "text/javascript",
    ".gz": "application/gzip",
    ".woff2": "font/woff2",
}


def content_type(path: str) -> str:
    kind = _TYPES.get(PurePosixPath(path).suffix.lower(), "application/octet-stream")
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind


def _headers(path: str) -> dict[str, str]:
    # Only the pages at the top ever change.
    return {"ContentType": content_type(path), "CacheControl": "private, max-age=86400" if "/" in path else "no-cache"}


def _md5(data: bytes) -> bytes:
    return hashlib.md5(data, usedforsecurity=False).digest()


class S3Storage(Storage):
    threads = 8

    def __init__(self, url: str, today: date) -> None:
        self._bucket, _, prefix = url.partition("://")[2].partition("/")
        if not self._bucket or "@" in self._bucket:
            raise UsageError("Write the target as s3://bucket/folder, and give credentials in the environment.")
        super().__init__(url, today)
        self._prefix = "".join(f"{step}/" for step in prefix.split("/") if step)
        self._etags: dict[str, str] = {}
        # Many compatible stores refuse the checksums that boto3 adds by default. All of them know Content-MD5.
        config = Config(
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
            retries={"mode": "standard"},
        )
        with self._explaining():
            self._client = boto3.Session().client("s3", config=config)

    def listing(self, folder: str) -> dict[str, int | None]:
        return dict(self._list(folder, delimiter="/"))

    def sizes(self, folder: str) -> dict[str, int]:
        return {path: size or 0 for path, size in self._list(folder, delimiter="")}

    def read(self, path: str) -> bytes | None:
        with self._explaining(), suppress(self._client.exceptions.NoSuchKey):
            return bytes(self._client.get_object(Bucket=self._bucket, Key=self._prefix + path)["Body"].read())
        return None

    def write(self, path: str, data: bytes) -> None:
        with self._explaining():
            self._client.put_object(
                Bucket=self._bucket,
                Key=self._prefix + path,
                Body=data,
                ContentMD5=base64.b64encode(_md5(data)).decode(),
                **_headers(path),
            )

    def holds(self, path: str, data: bytes) -> bool:
        # An ETag is the object's MD5 unless the bucket encrypts with its own keys, so a mismatch proves nothing.
        return self._etags.get(self._prefix + path) == _md5(data).hex() or super().holds(path, data)

    def duplicate(self, original: str, path: str) -> bool:
        with self._explaining(), suppress(ClientError):
            self._client.copy_object(
                Bucket=self._bucket,
                Key=self._prefix + path,
                CopySource={"Bucket": self._bucket, "Key": self._prefix + original},
                MetadataDirective="REPLACE",
                **_headers(path),
            )
            return True
        return False

    def delete(self, path: str) -> None:
        with self._explaining():
            self._client.delete_object(Bucket=self._bucket, Key=self._prefix + path)

    def delete_if_empty(self, folder: str) -> None:
        """Does nothing, since a bucket has no folders."""

    def close(self) -> None:
        self._client.close()

    def _list(self, folder: str, delimiter: str) -> Iterator[tuple[str, int | None]]:
        prefix = f"{self._prefix}{folder}/" if folder else self._prefix
        paginator = self._client.get_paginator("list_objects_v2")
        with self._explaining():
            for page in paginator.paginate(Bucket=self._bucket, Prefix=prefix, Delimiter=delimiter):
                for inner in page.get("CommonPrefixes", []):
                    yield inner["Prefix"].removeprefix(prefix).removesuffix("/"), None
                for file in page.get("Contents", []):
                    self._etags[file["Key"]] = file.get("ETag", "").strip('"')
                    if not file["Key"].endswith("/"):  # Some consoles store an empty object to stand for a folder.
                        yield file["Key"].removeprefix(prefix), file["Size"]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError, ValueError) as error:
            raise TallybookError(
                f"{self.address}: {str(error).rstrip('.')}. Check that the bucket exists, your rights to it, "
                "and AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL. Then publish again."
            ) from None
