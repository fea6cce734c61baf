import pyarrow as pa
import pytest

from generator.masking import mask
from generator.rendering.spreadsheet import masked_texts

SECRETS = {
    "Mail ops.desk+x@example.co.uk, please": "Mail [masked], please",
    "https://example.com/?to=ops%40example.com&page=2": "https://example.com/?to=[masked]&page=2",
    "postgres://app:p@ss1@db.example.com/x": "postgres://[masked]@db.example.com/x",
    "https://example.com/a?access_token=s3cr3t&page=2": "https://example.com/a?access_token=[masked]&page=2",
    "https://example.com/a?sv=1&sig=s3cr3t": "https://example.com/a?sv=1&sig=[masked]",
    "https://example.com/a?key=s3cr3t": "https://example.com/a?key=[masked]",
    '{"client_secret": "two words", "n": 1}': '{"client_secret": [masked], "n": 1}',
    r'"{\"apiKey\":\"s3cr3t\",\"n\":1}"': r'"{\"apiKey\":[masked],\"n\":1}"',
    "Server=db;Pwd=s3cr3t": "Server=db;Pwd=[masked]",
    "Authorization: Digest a=1, b=2\nnext line": "Authorization: [masked]\nnext line",
    "sent Bearer abc.DEF-123 upstream": "sent Bearer [masked] upstream",
    "sent Basic dXNlcjpwYXNzd29yZA== upstream": "sent Basic [masked] upstream",
    "<wsse:Password Type='x'>s3cr3t</wsse:Password>": "<wsse:Password Type='x'>[masked]</wsse:Password>",
    "login with password 'two words' failed": "login with password [masked] failed",
    "psql --password s3cr3t -h db": "psql --password [masked] -h db",
    "got eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln back": "got [masked] back",
    f"as AKIA{'A1' * 8}.": "as [masked].",
    "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY----- read": "[masked] read",
}
HARMLESS = [
    "The token expired, and the password must be changed",
    "Basic validation failed for the bearer bond",
    "Invalid key: SO-1234 was bypassed: 3 rows",
    "100 MWh @ 41.20, https://example.com/orders/7?page=2",
    "KQ.GAS.TTF:MA|2026-11-03",
]


@pytest.mark.parametrize(("text", "masked"), [*SECRETS.items(), *zip(HARMLESS, HARMLESS, strict=True)])
def test_a_secret_is_masked_and_the_rest_is_left_in_text_and_in_columns(text, masked):
    assert mask(text) == masked
    assert mask(masked) == masked
    assert masked_texts(pa.array([text])).to_pylist() == [masked]
