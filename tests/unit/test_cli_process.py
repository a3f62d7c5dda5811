"""The installed command as a real process: signals, locales, pipes and terminals."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.unit.cli_helpers import COMMAND, CORPUS, opened
from transformer_lab import Lab

pytestmark = [pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals"), pytest.mark.usefixtures("cli")]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def in_ascii_locale(line):
    done = subprocess.run(
        [COMMAND, *line.encode().split()], capture_output=True, env=os.environ | ASCII_LOCALE, check=False
    )
    return done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_finished_steps(number):
    screen, terminal = os.openpty()
    line = [COMMAND, "train", "corpus.txt", "--steps", "100000", "--out", "new.json"]
    with subprocess.Popen(line, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        while b"loss" not in shown:  # the progress bar has drawn a finished step
            shown += os.read(screen, 4096)
        process.send_signal(number)
        process.send_signal(number)
        while b"--resume" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    stopped, whole = opened("new.json"), Lab()
    whole.rebuild(CORPUS)
    whole.train(stopped.step)
    assert process.returncode == 130
    assert f"Stopped at step {stopped.step:,}".encode() in shown
    assert np.array_equal(stopped.weights["unembed"], whole.weights["unembed"])


def test_other_scripts_work_in_an_ascii_locale():
    Path("corpus.txt").rename("语料.txt")
    assert json.loads(in_ascii_locale("train 语料.txt --steps 5 --out опыт.json")[0])["step"] == 5
    expected = opened("опыт.json").generate("海面🌊", length=300)
    assert not expected.isascii()
    assert in_ascii_locale("generate опыт.json --prompt 海面🌊 --length 300") == (expected, "")
    assert "опыт.json,,,5," in in_ascii_locale("collect .")[0]
    assert "缺.json：没有这个文件" in in_ascii_locale("generate 缺.json --language zh")[1]
    assert in_ascii_locale("训练")[1].startswith("transformer-lab: No such command")


@pytest.mark.parametrize("line", ["generate run.json", "export run.json report.txt", "--help"])
def test_a_closed_pipe_is_one_line(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([COMMAND, *line.split()], stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writer)
    assert done.returncode == 1
    assert done.stderr == "transformer-lab: The output was closed before all of it was written.\n"


def test_training_is_saved_when_nobody_is_listening():
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run(
        [COMMAND, "train", "--resume", "run.json", "--steps", "2"], stdout=writer, stderr=writer, check=False
    )
    os.close(writer)
    assert opened("run.json").step == 7


def test_numpy_is_not_loaded_before_the_thread_count_is_set():
    code = "import sys, transformer_lab.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("before", "status"), [([], 130), (["bash", "-c", 'trap "" HUP; exec "$@"', "nohup"], 0)])
def test_a_closed_terminal_stops_the_run_unless_that_is_ignored(before, status):
    screen, terminal = os.openpty()
    line = [*before, COMMAND, "train", "corpus.txt", "--steps", "1500", "--out", "new.json"]
    with subprocess.Popen(line, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        while b"Ctrl-C" not in shown:
            shown += os.read(screen, 4096)
        os.close(screen)
        process.send_signal(signal.SIGHUP)
    assert (process.returncode, opened("new.json").step == 1500) == (status, status == 0)


def test_a_disk_without_room_is_found_before_training():
    script = f"ulimit -f 50; exec '{COMMAND}' train corpus.txt --steps 100000 --out new.json"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "transformer-lab: new.json: The system refused: File too large.\n")
    assert sorted(path.name for path in Path().iterdir()) == ["corpus.txt", "run.json"]


@pytest.mark.parametrize(
    ("mishap", "status", "words"),
    [
        ("import signal; signal.raise_signal(signal.SIGINT)", 130, "Interrupted."),
        ("raise MemoryError", 1, "The memory ran out."),
        ("raise ImportError('failed to map segment')", 1, "A library could not be loaded (failed to map segment)."),
    ],
)
def test_a_mishap_during_start_up_is_one_line(mishap, status, words):
    Path("mishap.py").write_text(mishap)
    when_numpy_loads = "lambda event, values: (event, *values[:1]) == ('import', 'numpy') and __import__('mishap')"
    code = f"import sys; sys.addaudithook({when_numpy_loads}); from transformer_lab.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert done.stderr.startswith(f"transformer-lab: {words}")
