"""The families of image that the models are trained, calibrated and tested on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from core.sem.simulation.copies import with_late_noise
from core.sem.simulation.microscope import Simulated, simulate
from core.sem.simulation.scenes import MOST_POROSITY

RESIN_FILLED = "resin-filled"
_SIDE = 320
SMALL_SIDE = 128


def _late_noise(seed: int, **choices: float | None) -> Simulated:
    image = simulate(seed, **choices)
    return replace(image, grey=with_late_noise(image.grey, np.random.default_rng(seed)))


def _small_field(seed: int, **choices: float | None) -> Simulated:
    """A corner of a larger field: the first that lies within the range of porosity."""
    image = simulate(seed, kind="dense paste" if seed % 3 == 0 else None, **choices)
    halves = slice(SMALL_SIDE), slice(-SMALL_SIDE, None)
    corners = [(rows, columns) for rows in halves for columns in halves]
    window = min(corners, key=lambda corner: max(image.pores[corner].mean(), MOST_POROSITY))
    names = "grey", "pores", "aggregate", "phases"
    return replace(image, **{name: getattr(image, name)[window].copy() for name in names})


FAMILIES: dict[str, Callable[..., Simulated]] = {
    RESIN_FILLED: simulate,
    "open pores": partial(simulate, kind="open pores", size=_SIDE),
    "paste without resin": partial(simulate, kind="paste without resin", size=_SIDE),
    "dense paste": partial(simulate, kind="dense paste", size=384),
    "few phases": partial(simulate, kind="few phases", size=_SIDE),
    "small field": partial(_small_field, size=2 * SMALL_SIDE),
    "late noise": partial(_late_noise, size=_SIDE),
}
