"""The `probant` command: finds a subcommand, and turns failures into a message and an exit status."""

import atexit
import errno
import gc
import importlib
import pkgutil
from typing import Any

import click

from probant.cli import commands
from probant.cli.options import home_option
from probant.cli.printing import say_lines
from probant.model.errors import ProbantError

atexit.register(gc.freeze)  # the system frees memory faster than the last collection does


class LazyCommands(click.Group):
    """Imports only the command that runs, which keeps `ask` quick from a cold start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        gc.freeze()  # modules live as long as the process: no collection need look at them again
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ProbantError as error:
            _complain(error.cause, error.next_step)
            ctx.exit(error.exit_status)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f" ({error.filename})" if error.filename else ""
            _complain(f"{error.strerror or error}{place}.", "Check the path, its rights and free space.")
            ctx.exit(2)


def _complain(cause: str, next_step: str) -> None:
    say_lines(f"Error: {cause}\n{next_step}".rstrip(), err=True)


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="probant")
@home_option
def main() -> None:
    """Turn exposure files into tested tables, and ask about them in French or English.

    Start with `probant demo`. With your own files: `probant load FILE`, `probant build`, `probant ask "QUESTION"`.
    """
