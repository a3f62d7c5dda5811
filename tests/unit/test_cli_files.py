"""The command never loses a user's file, or work that it has done."""

import errno
import os
import tracemalloc
from pathlib import Path

import pytest

from tests.unit.cli_helpers import opened
from transformer_lab import Lab, Refusal, limits
from transformer_lab.cli.files import read_bytes

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and pipes")


def names():
    return sorted(path.name for path in Path().iterdir())


def failing_with(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def while_training(monkeypatch, action):
    train = Lab.train
    monkeypatch.setattr(Lab, "train", lambda *arguments: (action(), train(*arguments))[1])


@pytest.mark.parametrize(
    ("out", "words"),
    [
        ("run.json", "--force"),
        ("corpus.txt", "--force"),
        ("missing/new.json", "no such file or folder"),
        ("missing/", "Name a file"),
        (". --force", "Name a file"),
        ("corpus.txt/new.json", "corpus.txt/new.json: "),
        ("x" * 300, "xxx: "),
    ],
)
def test_the_output_is_checked_before_training(cli, monkeypatch, out, words):
    while_training(monkeypatch, lambda: pytest.fail("training began"))
    assert cli(f"train corpus.txt --out {out}").refused(words)
    assert names() == ["corpus.txt", "run.json"]


def test_resuming_replaces_no_other_file(cli):
    assert cli("train --resume run.json --out corpus.txt").refused("--force")


def test_force_replaces(cli):
    assert cli("train corpus.txt --steps 2 --out run.json --force").status == 0
    assert opened("run.json").step == 2
    assert names() == ["corpus.txt", "run.json"]


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize(
    ("line", "target", "step"), [("corpus.txt --out new.json", "new.json", 2), ("--resume run.json", "run.json", 7)]
)
def test_a_file_written_meanwhile_is_left_alone_and_the_run_is_kept(cli, monkeypatch, line, target, step, has_links):
    if not has_links:
        monkeypatch.setattr(os, "link", failing_with(errno.EPERM))
    while_training(monkeypatch, lambda: Path(target).write_text("someone else's"))
    outcome = cli(f"train {line} --steps 2")
    (kept,) = Path().glob("transformer-lab-*.json")
    assert outcome.status == 1
    assert kept.name in outcome.err
    assert Path(target).read_text() == "someone else's"
    assert opened(kept).step == step


def test_a_file_system_without_links_can_be_written_to(cli, monkeypatch):
    monkeypatch.setattr(os, "link", failing_with(errno.EPERM))
    cli("train corpus.txt --steps 2 --out new.json")
    assert opened("new.json").step == 2
    assert names() == ["corpus.txt", "new.json", "run.json"]


def test_a_failed_write_leaves_the_old_file_whole(cli, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing_with(errno.ENOSPC))
    assert "disk is full" in cli("train --resume run.json --steps 1").err
    assert opened("run.json").step == 5
    assert names() == ["corpus.txt", "run.json"]


@posix_only
def test_replacing_keeps_the_link_and_the_permissions(cli):
    Path("run.json").chmod(0o640)
    Path("latest.json").symlink_to("run.json")
    cli("train --resume run.json --steps 1 --out latest.json")
    assert Path("latest.json").is_symlink()
    assert opened("run.json").step == 6
    assert Path("run.json").stat().st_mode & 0o777 == 0o640


def test_a_new_file_gets_the_usual_permissions(cli):
    cli("export run.json report.txt --out report.txt")
    assert Path("report.txt").stat().st_mode == Path("corpus.txt").stat().st_mode


@posix_only
def test_a_dangling_link_and_a_pipe_are_not_replaced(cli):
    Path("link").symlink_to("elsewhere")
    os.mkfifo("pipe")
    assert cli("export run.json report.txt --out link").refused("--force")
    assert cli("export run.json report.txt --out pipe --force").refused("Name a file")
    assert Path("pipe").is_fifo()


def test_one_taken_name_stops_a_whole_folder(cli):
    Path("tokenizer.json").write_text("mine")
    assert cli("export run.json huggingface --out .").refused("tokenizer.json: This file already exists")
    assert names() == ["corpus.txt", "run.json", "tokenizer.json"]
    assert cli("export run.json huggingface --out . --force").status == 0
    assert "WordLevel" in Path("tokenizer.json").read_text()


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("train huge --out new.json", limits.MAX_TEXT_BYTES),
        ("evaluate run.json huge", limits.MAX_TEXT_BYTES),
        ("generate huge", limits.MAX_EXPERIMENT_BYTES),
    ],
)
def test_a_file_past_the_limit_is_refused_unread(cli, line, limit):
    with Path("huge").open("wb") as file:
        file.truncate(limit + 1)
    cli(line)  # the first call imports what it needs
    tracemalloc.start()
    outcome = cli(line)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert outcome.refused(f"huge: This file is larger than the limit of {limit // limits.MIB} MiB")
    assert peak < limit / 4


@posix_only
def test_a_pipe_is_read_no_further_than_the_limit():
    reader, writer = os.pipe()
    os.write(writer, b"x" * 100)  # and it stays open: reading to the end would never return
    with pytest.raises(Refusal, match="larger than"):
        read_bytes(f"/dev/fd/{reader}", 10)
    os.close(reader)
    os.close(writer)
