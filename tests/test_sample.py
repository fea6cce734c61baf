import gzip
from datetime import timedelta
from itertools import pairwise

import msgspec

from generator.settings import load_settings
from generator.sources.celigo.stored import DownloadRecord
from tests.commands import SAMPLE, tree
from tools.sample.common import AS_OF, FIRST, at
from tools.sample.make_sample import sample_files


def unpacked(files):
    """Builds of zlib differ in how they compress, so only what is inside can be compared."""
    return {name: gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items()}


def test_the_sample_is_what_its_script_writes():
    stored, written = unpacked(tree(SAMPLE)), unpacked(sample_files())
    differing = sorted(name for name in stored | written if stored.get(name) != written.get(name))
    assert not differing, "Run `make sample`, and remove any file that it no longer writes."


def test_the_sample_is_under_3_mb():
    assert sum(map(len, tree(SAMPLE).values())) < 3_000_000


def test_the_settings_load_and_pin_the_last_day():
    assert load_settings(SAMPLE).as_of == AS_OF


def test_production_downloads_overlap_and_leave_no_gap():
    folder = SAMPLE / "flow-events" / "production"
    paths = sorted(folder.glob("events-*.download.json"))
    downloads = [msgspec.json.decode(path.read_bytes(), type=DownloadRecord) for path in paths]
    assert (downloads[0].start, downloads[-1].end) == (at(FIRST), at(AS_OF + timedelta(1)))
    assert all(after.start < before.end for before, after in pairwise(downloads))
    assert all(download.is_whole and (folder / download.file).is_file() for download in downloads)
