"""`transformer-lab collect`: one row for each file, whatever is in it."""

import csv
import io
import os
from pathlib import Path

import pytest

from transformer_lab import Lab, limits
from transformer_lab.experiment.worksheet import Answer, Worksheet


def hand_in(path, name="", *answers, example="english", steps=0):
    lab = Lab(example)
    result = steps and lab.train(steps)
    lab.state.amend_work(worksheet=Worksheet(name, answers))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(lab.save().encode())
    return result


def table(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_a_folder_becomes_one_table(cli):
    loss = Answer("loss", "Loss", "?", "a", "It falls", 'Because,\n"practice"', "It fell to 1.2", True)
    mask = Answer("mask", prediction="没有变化", confirmed=False)
    result = hand_in("class/a.json", "Student A", loss, mask, example="reverse", steps=3)
    hand_in("class/b/学生.json", "学生乙", mask._replace(confirmed=None))
    assert cli("collect class --out class.csv") == (0, "", "Files: 2. With a problem: 0.\n")
    first, second = table(Path("class.csv").read_bytes().decode())

    assert (first["name"], first["steps"], first["problem"]) == ("Student A", "3", "")
    assert float(first["last_batch_loss"]) == pytest.approx(result.loss, rel=1e-5)
    assert float(first["held_out_loss"]) == pytest.approx(result.held_out_loss, rel=1e-5)
    assert float(first["held_out_accuracy"]) == result.accuracy
    answers = [first[f"loss: {part}"] for part in ("prediction", "explanation", "verdict", "confirmed")]
    assert answers == [loss.prediction, loss.explanation, loss.verdict, "1"]
    assert first["mask: confirmed"] == "0"

    assert (Path(second["file"]), second["name"]) == (Path("class/b/学生.json"), "学生乙")
    assert (second["mask: prediction"], second["mask: confirmed"], second["loss: verdict"]) == ("没有变化", "", "")
    assert second["held_out_loss"] == ""  # a short corpus holds nothing out, and a fit must not pass for it


def test_an_untrained_model_has_no_losses(cli):
    hand_in("new.json", example="sort")
    (row,) = table(cli("collect new.json").out)
    assert (row["steps"], row["last_batch_loss"], row["best_held_out_loss"]) == ("0", "", "")


def test_a_bad_file_gets_a_row_that_says_why(cli):
    good = Path("run.json").read_bytes()
    Path("cut.json").write_bytes(good[:999])
    Path("edited.json").write_bytes(good.replace(b'"layers": 1', b'"layers": 99'))
    with Path("huge.json").open("wb") as file:
        file.truncate(limits.MAX_EXPERIMENT_BYTES + 1)
    outcome = cli("collect . missing.json run.json")
    problems = {row["file"]: row["problem"] for row in table(outcome.out)}
    assert (outcome.status, outcome.err) == (0, "Files: 6. With a problem: 5.\n")
    assert problems["run.json"] == ""
    assert "not JSON" in problems["corpus.txt"]
    assert "cut off" in problems["cut.json"]
    assert "recipe.layers" in problems["edited.json"]
    assert "larger than" in problems["huge.json"]
    assert "no such file" in problems["missing.json"]
    assert "不完整" in cli("collect cut.json --language zh").out


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_odd_entries_neither_hang_nor_stop_it(cli):
    Path("class").mkdir()
    os.mkfifo("class/pipe")
    Path("class/loop").symlink_to(".")
    Path("class/dangling").symlink_to("nowhere")
    assert [bool(row["problem"]) for row in table(cli("collect class").out)] == [True] * 3


def test_formulas_stay_text(cli):
    hand_in("=1+1.json", "@SUM(A1)", Answer("+id", prediction="-2", explanation=" =A1", verdict="</script>"))
    (row,) = table(cli("collect =1+1.json").out)
    assert (row["file"], row["name"]) == ("'=1+1.json", "'@SUM(A1)")
    assert [row[f"'+id: {part}"] for part in ("prediction", "explanation", "verdict")] == ["'-2", "' =A1", "</script>"]


def test_hidden_files_and_the_table_itself_are_passed_over(cli):
    hand_in("class/a.json")
    Path("class/.DS_Store").touch()
    cli("collect class --out class/all.csv")
    assert cli("collect class --out class/all.csv").refused("--force")
    assert cli("collect class --out class/all.csv --force").err.startswith("Files: 1.")


def test_an_empty_folder_is_refused(cli):
    Path("class").mkdir()
    assert cli("collect class").refused("No files")
