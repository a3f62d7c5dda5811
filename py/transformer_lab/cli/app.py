"""Puts the commands together, and turns whatever goes wrong into one line and an exit status."""

import typer

from ..errors import Refusal
from . import terminal
from .collecting import collect
from .commands import evaluate, export, generate, open_page
from .files import os_refusal
from .options import Language
from .training import train

NAME = "transformer-lab"
FAILED, MISUSED, INTERRUPTED = 1, 2, 130

# Plain help starts faster than Rich's, and reads nothing as markup.
app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
app.command("open")(open_page)
for command in (train, generate, evaluate, export, collect):
    app.command()(command)


@app.callback()
def before_the_command(context: typer.Context, language: Language = "en") -> None:
    """Train a small character-level Transformer, and look inside it."""
    context.default_map = {context.invoked_subcommand or "": {"language": language}}


def run(arguments: list[str]) -> int:
    """Carry out one command line, and return its exit status."""
    group, chosen = typer.main.get_command(app), {"language": "en"}
    try:
        with group.make_context(NAME, arguments or ["--help"], obj=chosen) as context:
            group.invoke(context)
    except typer.Exit as end:
        return end.exit_code
    except typer.TyperException as error:
        status, refusal = MISUSED, Refusal("usage", reason=terminal.readable(error.format_message()))
    except KeyboardInterrupt:
        status, refusal = INTERRUPTED, Refusal("interrupted")
    except Refusal as error:
        status, refusal = INTERRUPTED if error.code == "stopped" else FAILED, error
    except OSError as error:
        status, refusal = FAILED, os_refusal(error)
    except Exception as error:
        status, refusal = FAILED, Refusal("unexpected", error=repr(error))
    else:
        return 0
    terminal.tell(f"{NAME}: {refusal.message(chosen['language'])}")
    return status
