"""Writing files whole."""

import os

import pytest

import goose_markov as gm
from goose_markov.support import files


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_private_file_stays_private_when_it_is_replaced(write):
    path = write("old", "out.txt")
    path.chmod(0o600)
    with files.replacing(path) as stream:
        stream.write("new")
        assert [each.stat().st_mode & 0o777 for each in path.parent.iterdir()] == [0o600, 0o600]
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_interrupted_write_leaves_the_old_file(write):
    path = write("old", "out.txt")
    with pytest.raises(KeyboardInterrupt), files.replacing(path) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert (path.read_text(), os.listdir(path.parent)) == ("old", ["out.txt"])


@pytest.mark.skipif(not os.path.exists("/dev/fd"), reason="needs /dev/fd")
def test_a_redirected_stream_is_written_in_place(write):
    log = write("earlier, ", "log.txt")
    with log.open("a") as stream:
        files.write_text(f"/dev/fd/{stream.fileno()}", "later")
    assert log.read_text() == "earlier, later"


@pytest.mark.parametrize("name", ["", "missing/out.txt", "a\0b"])
def test_a_path_that_cannot_be_written(tmp_path, name):
    with pytest.raises(gm.GooseError, match="cannot write"):
        files.require_writable(tmp_path / name, inputs=())
