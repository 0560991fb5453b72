"""Specimens by seed, before any microscope has seen them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from core.sem.simulation.canvas import Canvas
from core.sem.simulation.dense import dense_paste, few_phases
from core.sem.simulation.open_pores import open_pores, paste_without_resin
from core.sem.simulation.paste import paste
from core.sem.simulation.rock import loose_grains, sandstone, two_phase
from core.sem.simulation.shapes import Brush, blur

# The first seed of each set. No seed serves two purposes.
TRAINING, VALIDATION, CALIBRATION, TEST = 1_000_000_000, 1_200_000_000, 1_300_000_000, 1_400_000_000
OVERVIEW = 1_100_000_000
SIZE = 512
MOST_POROSITY = 0.55
UNSEEN_ZOOM = 1.41
_UNSEEN_BAND = (1.25, 1.6)  # never drawn, so that a magnification is left to test on
KINDS: dict[str, Callable[[Brush, float, float], Canvas]] = {
    "paste": paste,
    "portland paste": partial(paste, blended=False),
    "sandstone": sandstone,
    "loose grains": loose_grains,
    "two-phase": two_phase,
    "open pores": open_pores,
    "paste without resin": paste_without_resin,
    "dense paste": dense_paste,
    "few phases": few_phases,
}
_RESIN_FILLED_SHARES = {"paste": 0.68, "sandstone": 0.16, "loose grains": 0.04, "two-phase": 0.12}
STEPS_PER_UNIT, RESIN_STEP = 60, 40


@dataclass(frozen=True, eq=False)
class Scene:
    """`brightness` counts `STEPS_PER_UNIT` from the resin's level, `RESIN_STEP`, to the commonest solid's."""

    brightness: np.ndarray
    pores: np.ndarray
    aggregate: np.ndarray
    phases: np.ndarray
    kind: str
    zoom: float


def scene(
    seed: int,
    size: int = SIZE,
    kind: str | None = None,
    zoom: float | None = None,
    porosity: float | None = None,
) -> Scene:
    """A random section, resin-filled unless `kind` says otherwise.

    `porosity` is an aim: the truth is the mean of `pores`.
    """
    brush = Brush(np.random.default_rng(seed), size)
    kind = kind or str(brush.rng.choice(list(_RESIN_FILLED_SHARES), p=list(_RESIN_FILLED_SHARES.values())))
    while zoom is None:
        drawn = brush.spread(0.4, 4.5)
        zoom = None if _UNSEEN_BAND[0] < drawn < _UNSEEN_BAND[1] else drawn
    while True:
        aim = max(0.0, 0.56 * brush.between(0, 1) ** 1.6 - 0.003) if porosity is None else porosity
        canvas = KINDS[kind](brush, zoom, aim)
        floor = _pore_floor(brush, zoom, float(canvas.pores.mean())) if canvas.floor is None else canvas.floor
        layers = [floor + (canvas.solid - floor) * (1 - canvas.openness), canvas.pores, canvas.aggregate]
        layers += [canvas.pore_phase, canvas.solid_phase]
        brightness, pores, aggregate, *phases = _stretched(brush, layers) if brush.chance(0.08) else layers
        if pores.mean() <= MOST_POROSITY:
            break
    if brush.chance(0.3):
        scratches = brush.lines(int(brush.spread(2, 30)), 900, int(brush.between(1, 3.5)), 0.002)
        brightness *= 1 + brush.between(-0.25, 0.15) * blur(scratches, 0.6)
    steps = np.clip(np.rint(RESIN_STEP + brightness * STEPS_PER_UNIT), 0, 255).astype(np.uint8)
    return Scene(steps, pores, aggregate, np.where(pores, *phases), kind, zoom)


def _pore_floor(brush: Brush, zoom: float, porosity: float) -> np.ndarray:
    """The brightness inside pores."""
    floor = brush.blank(np.float32)
    if brush.chance(0.5):  # solids just under the resin glow through it
        floor += brush.between(0, 0.13) * (brush.texture(zoom * brush.spread(1.5, 8)) + 0.5).clip(0, 2.5)
    # Resin does not reach the pores of a dense solid: shallow ones show their bottom, and deep ones are black.
    if brush.chance(0.9 - 5 * porosity):
        shallow = 1 + np.tanh(brush.noise(zoom * brush.spread(5, 30)) + brush.between(0, 1.5))
        floor = np.maximum(floor, brush.between(0.1, 0.25) * shallow)
    if brush.chance(0.45 - 0.7 * porosity):
        deep = 1 + np.tanh(3 * (brush.noise(zoom * brush.spread(5, 40)) - brush.between(0.6, 2)))
        floor -= brush.between(0.1, 0.33) * deep
    return floor


def _stretched(brush: Brush, layers: list[np.ndarray]) -> list[np.ndarray]:
    kept = int(brush.size / brush.between(1.2, 2.5))
    wide = [cv2.resize(layer[:, :kept].astype(np.float32), layer.shape) for layer in layers[:3]]
    labels = [
        cv2.resize(each[:, :kept], each.shape, interpolation=cv2.INTER_NEAREST_EXACT) for each in layers[3:]
    ]
    return [wide[0], wide[1] > 0.5, wide[2] > 0.5, *labels]
