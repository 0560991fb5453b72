"""Train the overview. It needs only the surveys of images, and so learns from far more of them than the U-Net."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from core.jobs import Progress, silent
from core.learning.training import History, Schedule, train
from core.sem import levels
from core.sem.segmenter.overview import Overview
from core.sem.simulation.copies import altered
from core.sem.simulation.families import SMALL_SIDE
from core.sem.simulation.microscope import photographed
from core.sem.simulation.scenes import MOST_POROSITY, scene
from core.sem.survey import survey

# None stands for the resin-filled kinds.
_KINDS = {
    None: 0.66,
    "open pores": 0.13,
    "paste without resin": 0.05,
    "dense paste": 0.08,
    "few phases": 0.08,
}
_SIDES = (320, 384, 512, 512)  # alike for all kinds, so that an image's size does not give its kind away
_PHOTOGRAPHS = 2
_BATCH = 256
_JITTER = 0.04  # added to the statistics, so that it leans on no one number of the simulator


def train_overview(
    overview: Overview,
    rows: np.ndarray,
    validation: np.ndarray,
    schedule: Schedule,
    progress: Progress = silent,
) -> History:
    """`rows` and `validation` are those of `surveyed`."""
    device = next(overview.parameters()).device
    training, held = (torch.from_numpy(each).to(device) for each in (rows, validation))

    def loss_of(batch: torch.Tensor, jitter: float) -> torch.Tensor:
        statistics, (porosity, threshold, kind) = batch[:, :-3], batch[:, -3:].T
        estimate = overview.estimate(statistics + jitter * torch.randn_like(statistics))
        missed = (estimate.porosity - porosity).abs()
        surprise = missed.detach() / estimate.error + estimate.error.log()  # of a Laplace distribution
        return (10 * missed + (estimate.threshold - threshold).abs() + 0.05 * surprise).mean() + (
            0.2 * functional.cross_entropy(estimate.kind, kind.long())
        )

    return train(
        overview,
        lambda _: loss_of(training[torch.randint(len(training), (_BATCH,))], _JITTER),
        schedule,
        lambda: {"loss": loss_of(held, 0).item()},
        progress=progress,
    )


def surveyed(seed: int) -> np.ndarray:
    """A row for each view of one section: its survey, its porosity, the threshold that gives it, and its kind."""
    rng = np.random.default_rng([seed, 1])
    kind, rows = rng.choice(len(_KINDS), p=list(_KINDS.values())), []
    for grey, pores in _views(seed, list(_KINDS)[kind], rng):
        (quantiles, statistics), porosity = survey(grey), pores.mean()
        threshold = np.interp(porosity, levels.FRACTIONS, levels.histogram_shape(quantiles)[0])
        rows.append([*statistics[0].numpy(), porosity, threshold, kind])
    return np.array(rows, np.float32)


def _views(seed: int, kind: str | None, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    section = scene(seed, int(rng.choice(_SIDES)), kind)
    for _ in range(_PHOTOGRAPHS):
        grey = photographed(section, int(rng.integers(2**62))).grey
        yield grey, section.pores
        side = int(rng.choice([SMALL_SIDE, 2 * SMALL_SIDE, len(grey)]))
        window = tuple(slice(start, start + side) for start in rng.integers(len(grey) - side + 1, size=2))
        if section.pores[window].mean() <= MOST_POROSITY:
            yield altered(grey[window], rng), section.pores[window]
