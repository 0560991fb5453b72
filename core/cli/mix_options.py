"""Options and output that the mix commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from core.cli.common import FILE, Command, field_options, table_options
from core.errors import InputError
from core.mix.checks import Check
from core.mix.inputs import Proportions, Specification
from core.mix.materials import DEFAULT_MATERIALS, LABELS
from core.mix.proportions import QUANTITIES, Mix
from core.mix.study import MixStudy
from core.tables import TableInput


def study_options(whole_mix: bool) -> Callable[[Command], Command]:
    """Options for the mix, its specification and its materials, which reach the command as `study`."""
    names = QUANTITIES if whole_mix else ("fibre_volume", "aspect_ratio", "silica_fume")

    def decorate(command: Command) -> Command:
        @_mix_options(names)
        @field_options(Specification)
        @click.option("--trials", type=FILE, help="Trial batches that correct the strength.")
        @functools.partial(table_options, prefix="trials-")
        @click.option(
            "--material",
            multiple=True,
            metavar="NAME.PROPERTY=VALUE",
            help=f"Set specific_gravity, price (per tonne) or co2 (kg/kg) of {', '.join(LABELS)}.",
        )
        @click.option(
            "--condition", multiple=True, metavar="COLUMN=VALUE", help="A freeze-thaw test condition."
        )
        @click.option(
            "--units",
            "system",
            type=click.Choice(["SI", "US"]),
            default="SI",
            help="Of the printed text. Options and JSON are SI.",
        )
        @functools.wraps(command)
        def gather(
            trials: Path | None,
            trials_answers: dict,
            material: list[str],
            condition: list[str],
            system: str,
            **values: Any,
        ) -> Any:
            changes = numbers_in(material)
            if unknown := [path for path in changes if path.partition(".")[0] not in LABELS]:
                raise InputError(f"{unknown[0]!r} names no material; they are {', '.join(LABELS)}.")
            study = MixStudy(
                mix=Proportions(**{name: values.pop(name) for name in names}),
                spec=Specification(**{name: values.pop(name) for name in Specification.model_fields}),
                materials=DEFAULT_MATERIALS.changed(**changes),
                trials=TableInput.read(trials, **trials_answers) if trials else None,
                conditions=numbers_in(condition),
                units=system,
            )
            return command(study=study, **values)

        return gather

    return decorate


def _mix_options(names: tuple[str, ...]) -> Callable[[Command], Command]:
    """Unlike the page's opening mix, a typed mix holds nothing that was not typed."""

    def decorate(command: Command) -> Command:
        for name in reversed(names):
            field, default = Proportions.model_fields[name], getattr(Mix, name, None)
            default = field.default if name == "aspect_ratio" else default
            text = f"{field.title}. {field.description or ''}"
            start: dict[str, Any] = {"required": True} if default is None else {"default": default}
            command = click.option(
                f"--{name.replace('_', '-')}", type=float, show_default=True, help=text, **start
            )(command)
        return command

    return decorate


def numbers_in(pairs: list[str]) -> dict[str, float]:
    try:
        return {name: float(value) for name, _, value in (pair.rpartition("=") for pair in pairs)}
    except ValueError:
        raise InputError(f"Write NAME=NUMBER; got {', '.join(pairs)}.") from None


def check_json(check: Check) -> dict[str, Any]:
    return {**vars(check), "status": check.status, "margin": check.margin}
