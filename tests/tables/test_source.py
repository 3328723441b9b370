import errno
import gzip
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from symnfl.errors import InputError


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot catch SIGTERM")
@pytest.mark.parametrize("command", ["bound", "prior"])
def test_being_stopped_leaves_nothing_in_the_temporary_folder(tmp_path, command):
    arguments, environment = [sys.executable, "-m", "symnfl", command, "-"], {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, env=os.environ | environment) as child:
        while not list(tmp_path.glob("*/piped")):
            assert child.poll() is None
            time.sleep(0.02)
        child.terminate()
        assert child.wait() == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())


def test_a_full_temporary_folder_is_not_blamed_on_the_input(read, monkeypatch):
    plain_open = Path.open

    def open_on_a_full_disk(path, mode="r", *arguments, **options):
        if "w" in mode and path.parent.name.startswith("symnfl-"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return plain_open(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_on_a_full_disk)
    with pytest.raises(InputError, match="cannot write in the temporary folder: No space.*TMPDIR") as raised:
        read(gzip.compress(b"1,a\n"))
    assert "data.txt" not in str(raised.value)


def test_the_content_decides_whether_a_file_is_packed(read):
    assert read("1,a\n1,b\n", name="plain.csv.gz").r == 1
