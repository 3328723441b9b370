import csv
from pathlib import Path

import pytest

from symnfl.bounds.counting import count
from symnfl.tables.table import ReadOptions

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


@pytest.fixture
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture
def shared_table(shared_data):
    return lambda name: list(csv.DictReader((shared_data / name).read_text().splitlines(), delimiter="\t"))


@pytest.fixture
def read(tmp_path):
    """Save some content and count it."""

    def read(content, label=None, ignore=None, name="data.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return count(path, label, ignore, ReadOptions(**options))

    return read
