"""Files are written whole or not at all."""

import os

import pytest

from midline._storage.files import atomic_write, atomic_write_all


def test_a_failure_leaves_every_file_as_it_was(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_text("before")
    with pytest.raises(KeyboardInterrupt), atomic_write_all([old, new]) as temporaries:
        for temporary in temporaries:
            temporary.write_text("after")
        raise KeyboardInterrupt
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(old, "before")]


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch()
    target.chmod(0o640)
    link.symlink_to(target)
    with atomic_write(link) as temporary:
        temporary.write_text("after")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("after", 0o640)


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    with atomic_write(tmp_path / "new") as temporary:
        temporary.write_text("text")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_pipe_is_sent_the_text():
    reader, writer = os.pipe()
    with atomic_write(f"/dev/fd/{writer}") as temporary:
        temporary.write_text("text")
    os.close(writer)
    with os.fdopen(reader) as pipe:
        assert pipe.read() == "text"


def test_a_descriptor_is_appended_to_not_replaced(tmp_path):
    (tmp_path / "log").write_text("before ")
    with (tmp_path / "log").open("a") as log, atomic_write(f"/dev/fd/{log.fileno()}") as temporary:
        temporary.write_text("after")
    assert (tmp_path / "log").read_text() == "before after"
