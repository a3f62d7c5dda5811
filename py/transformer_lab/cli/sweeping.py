"""`sweep`: train variations on a recipe in a pool of processes, and keep each run as it ends."""

import os
import signal
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from multiprocessing import active_children, get_context
from typing import Annotated, Any

import typer

from ..comparing import groups, planning, questions
from ..comparing.verdict import verdict
from ..errors import Refusal
from ..experiment.experiment import Experiment
from ..experiment.kept_file import no_room_for, without_room
from ..experiment.sweep import Sweep
from ..experiment.writing import write_experiment
from ..lab import sweeping
from ..lab.building import REBUILD
from ..lab.lab import Lab
from ..rules import quoted, whole
from ..words import Words
from . import terminal
from .options import CorpusFiles, Encoding, Force, Language, Steps, TrustCode, given, with_settings
from .output import OutputFile
from .training import (
    SECONDS_BETWEEN_SAVES,
    Example,
    PartFiles,
    Preset,
    Start,
    stop_requests,
)

STARTING = Words(
    "Training {runs} runs of {steps} steps in {jobs} processes. Ctrl-C keeps the finished runs.",
    "正在用 {jobs} 个进程训练 {runs} 个运行，每个 {steps} 步。按 Ctrl-C 会保留已完成的运行。",
)
SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
MOST_JOBS = 61  # all that Windows allows
SECONDS_BETWEEN_LOOKS = 0.2
_in_worker: list[Sweep] = []


@with_settings(REBUILD, "micro")
def sweep(
    corpus: CorpusFiles = None,
    example: Example = None,
    resume: Annotated[str | None, typer.Option(help="Vary this experiment file's recipe, and add to its runs.")] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="SETTING=A,B", help="A setting and its values. Give one or two.")
    ] = None,
    question: Annotated[
        str | None, typer.Option(help=f"A ready-made sweep, with data of its own: {', '.join(questions.QUESTIONS)}.")
    ] = None,
    seeds: Annotated[int, typer.Option(help="How many seeds each variation gets.")] = 1,
    steps: Steps = None,
    jobs: Annotated[int | None, typer.Option(help="How many processes. [default: one for each core]")] = None,
    out: Annotated[str | None, typer.Option(help="The experiment file to write. [default: the resumed one]")] = None,
    preset: Preset = None,
    part: PartFiles = None,
    trust_code: TrustCode = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
    language: Language = "en",
    **settings: Any,
) -> None:
    """Train every combination of some settings' values, and compare the runs."""
    if question is not None and (corpus or example or vary or steps or preset or part or given(settings) or seeds != 1):
        raise Refusal("question_alone")
    if question is not None and resume is None:
        example = questions.DATA
    jobs = whole(1, MOST_JOBS)(min(os.cpu_count() or 1, MOST_JOBS) if jobs is None else jobs, "--jobs")
    start = Start(corpus, example, resume, preset, part, settings, encoding, language, trust_code)
    lab, output, out = start.prepared(out, force)
    if question is None:
        plan = sweeping.planned(lab.state, _varied(vary or []), seeds, steps, language)
    else:
        plan = questions.asked(question, language)
    sweeping.begin(lab.state, plan)
    output.check_room(len(write_experiment(lab.state.saved).encode()) + planning.memory_needed(plan) * 4 // 3)
    with stop_requests() as requests:
        _train_and_save(lab, plan, min(jobs, plan.size), output, requests)
    if left := sweeping.latest(lab.state).left:
        raise Refusal("sweep_stopped", done=plan.size - len(left), total=plan.size, file=terminal.readable(out))
    for row in sweeping.rows(lab.state):
        terminal.result_as_json(row._asdict())
    for sentence in verdict(groups.grouped(sweeping.runs_so_far(lab.state))):
        terminal.tell(sentence.in_language(language))


def _varied(options: list[str]) -> dict[str, list[Any]]:
    vary: dict[str, list[Any]] = {}
    for option in options:
        name, _, values = option.partition("=")
        if (name := name.strip().replace("-", "_")) in vary or not values:
            raise Refusal("vary_option", value=quoted(option))
        vary[name] = [_value(name, text.strip()) for text in values.replace("，", ",").split(",")]
    if not vary:
        raise Refusal("vary_option", value="–")
    return vary


def _value(name: str, text: str) -> Any:
    """What cannot be read stays text, for the setting's own rule to refuse."""
    usual = planning.VARIABLE[name].default if name in planning.VARIABLE else ""
    if isinstance(usual, bool):
        return SWITCHES.get(text.lower(), text)
    try:
        return text if isinstance(usual, str) else float(text)
    except ValueError:
        return text


def _train_and_save(lab: Lab, plan: Sweep, jobs: int, output: OutputFile, requests: list[int]) -> None:
    state, written, left_out = lab.state, 0, 0

    def save(*_progress: int) -> None:
        nonlocal written, left_out
        if written < (finished := len(sweeping.latest(state).finished)):
            if len(names := without_room(state.experiment, state.work.runs)) > left_out:
                terminal.tell(no_room_for(names).in_language(lab.language))
            output.write(write_experiment(state.saved).encode())
            written, left_out = finished, len(names)

    terminal.tell(STARTING.say(lab.language, runs=plan.size, steps=plan.steps, jobs=jobs))
    save_when_due = terminal.every(SECONDS_BETWEEN_SAVES, save)
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _begin_worker, (plan,))
    try:
        waiting = {pool.submit(_train, number): number for number in plan.left}
        with terminal.progress() as show:
            while waiting and not requests:
                for ended in wait(waiting, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                    if not requests:
                        sweeping.finish_run(state, waiting.pop(ended), *ended.result())
                show(plan.size - len(waiting), plan.size)
                save_when_due(0, 0)
    finally:
        for worker in active_children():
            worker.kill()  # or the runs under way would have to end first
        pool.shutdown(cancel_futures=True)
        save()


def _begin_worker(plan: Sweep) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the first one deals with it
    _in_worker.append(plan)


def _train(number: int) -> tuple[Experiment, bool]:
    return sweeping.train_alone(_in_worker[0], number)
