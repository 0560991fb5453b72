"""The `porewise` command. A topic's module loads only when its command is called."""

import atexit
import errno
import gc
import os
import re
import sys
from importlib import import_module
from typing import Any

import click

from core.errors import InputError
from core.writing import protecting_inputs, readable

_COMMANDS = {
    "app": "Open the workbench, passing any flags on to Streamlit.",
    "frost": "Pressure in freezing pores, freezable water, and the assessment of a concrete.",
    "voids": "Air voids in a polished slab.",
    "plate": "Simulate a frozen plate, or find pores from measured strain.",
    "sem": "Porosity from SEM micrographs.",
    "chloride": "Chloride profiles, diffusion models and service life.",
    "mix": "Check and design steel-fibre mixes.",
    "run": "Compute a saved project again and write its records.",
}
# PyTorch, OpenCV and the system each have an error of their own for it.
_OUT_OF_MEMORY = re.compile(r"allocate memory|insufficient memory|out of memory|bad_alloc", re.IGNORECASE)


def _end_process() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


class _Porewise(click.Group):
    def __call__(self, *args: Any, **options: Any) -> Any:
        """As a process of its own, a command that succeeds ends without unloading PyTorch, which takes 0.3 s."""
        if args or options:
            return self.main(*args, **options)
        atexit.register(_end_process)  # first, so that the libraries' own handlers run before it
        succeeded = False
        try:
            self.main()
        except SystemExit as end:
            succeeded = not end.code
            raise
        finally:
            if not (succeeded and "torch" in sys.modules):
                atexit.unregister(_end_process)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"core.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(readable(str(error))) from error
        except Exception as error:
            if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error)):
                message = "The computer ran out of memory. Use a smaller input or fewer workers."
                raise click.ClickException(message) from error
            if isinstance(error, OSError) and error.errno and error.errno != errno.EPIPE:
                place = f"{error.filename}: " if error.filename else ""
                raise click.ClickException(readable(f"{place}{error.strerror}.")) from error
            raise


@click.group("porewise", cls=_Porewise, invoke_without_command=True)
@click.version_option(package_name="porewise")
@click.pass_context
def main(ctx: click.Context) -> None:
    """A concrete durability workbench. With no command, it opens in your browser."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(import_module("core.cli.app").command, flags=())
    elif ctx.invoked_subcommand != "app":  # the workbench saves again what it has opened
        ctx.with_resource(protecting_inputs())
        # Searching PyTorch's million objects for cycles, while they load and at exit, takes about a second.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
