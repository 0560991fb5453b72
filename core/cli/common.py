"""Options and output that the commands share."""

import dataclasses
import functools
import json
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click
from pydantic import BaseModel

from core.jobs import Progress
from core.parallel import Pool

Command = Callable[..., Any]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_PATH = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def field_options(model: type[BaseModel], *names: str) -> Callable[[Command], Command]:
    """An option for each named field of `model` (all of them by default), with its help and default."""

    def decorate(command: Command) -> Command:
        for name in reversed(names or tuple(model.model_fields)):
            field = model.model_fields[name]
            kind: Any = field.annotation
            if get_origin(kind) is Literal:
                kind = click.Choice(get_args(kind))
            elif get_args(kind):
                kind = get_args(kind)[0]  # the X of X | None
            flag = name.replace("_", "-")
            default = {"required": True} if field.is_required() else {"default": field.default}
            command = click.option(
                f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}",
                name,
                type=kind,
                show_default=True,
                help=f"{field.title or name}. {field.description or ''}",
                **default,
            )(command)
        return command

    return decorate


def table_options(command: Command, prefix: str = "") -> Command:
    """Options that answer the reader's questions. Use them as `TableInput.read(path, **answers)`.

    A command's second table takes a `prefix`, such as "trials-", and gets `trials_answers`.
    """
    own = prefix.replace("-", "_")

    @click.option(f"--{prefix}column", multiple=True, metavar="KEY=HEADER", help="Choose a column.")
    @click.option(f"--{prefix}unit", multiple=True, metavar="KEY=UNIT", help="Choose a column's unit.")
    @click.option(f"--{prefix}sheet", help="Choose the sheet of a workbook.")
    @click.option(f"--{prefix}decimal", type=click.Choice([".", ","]), help="Choose the decimal mark.")
    @functools.wraps(command)
    def gather(**values: Any) -> Any:
        columns, units, sheet, decimal = (
            values.pop(own + name) for name in ("column", "unit", "sheet", "decimal")
        )
        answers = {"columns": _pairs(columns), "units": _pairs(units), "sheet": sheet, "decimal": decimal}
        return command(**values, **{f"{own}answers": answers})

    return gather


def pool_options(command: Command) -> Command:
    """Options that reach the command as `pool`, for `parallel_map`."""

    @click.option("--workers", type=click.IntRange(1), help="Local processes.  [default: one a core]")
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead.")
    @functools.wraps(command)
    def gather(workers: int | None, scheduler: str | None, **others: Any) -> Any:
        return command(pool=Pool(workers, scheduler), **others)

    return gather


def terminal_progress() -> Progress:
    """Progress on standard error, a line every two seconds at most."""
    last = time.monotonic()

    def report(fraction: float, text: str) -> None:
        nonlocal last
        if time.monotonic() - last > 2:
            last = time.monotonic()
            click.echo(f"{fraction:4.0%} {text}", err=True)

    return report


def emit(result: dict[str, Any], text: str, as_json: bool) -> None:
    """Print `result` as JSON, where NaN becomes null, or else `text`."""
    click.echo(json.dumps(_plain(result), allow_nan=False) if as_json else text)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return _plain(vars(value))
    if isinstance(value, dict | BaseModel):
        return {str(key): _plain(item) for key, item in dict(value).items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "columns"):
        return _plain(value.to_dict("records"))
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value


def _pairs(texts: list[str]) -> dict[str, str]:
    if lone := [text for text in texts if "=" not in text]:
        raise click.UsageError(f"Write KEY=VALUE; got {lone[0]!r}.")
    return dict(text.split("=", 1) for text in texts)
