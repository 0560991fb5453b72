"""Training crops for both networks, from simulated scenes or from a lab's labelled images."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import torch

from core.learning.store import best_device
from core.sem.simulation.copies import altered
from core.sem.simulation.families import SMALL_SIDE
from core.sem.simulation.scenes import MOST_POROSITY
from core.sem.simulation.stock import Stock, read_stocked
from core.sem.survey import Survey, survey

_CHECKED_BATCHES = 80
_ALTERED = 0.15  # the share of crops
_ALONE = 0.3  # the share of the small crops that stand for a whole image


class Crops(NamedTuple):
    """`masks` holds the pores and then the aggregate, each from 0 to 1."""

    grey: torch.Tensor
    whole: Survey
    masks: torch.Tensor


Draw = Callable[[int, int, int], Crops]
"""Called with a seed, the number of crops and their side."""


@dataclass(frozen=True, eq=False)
class Labelled:
    grey: np.ndarray
    pores: np.ndarray
    aggregate: np.ndarray


def simulated_crops(stock: Stock, shares: Mapping[str, float]) -> Draw:
    """Crops from each family in its share, some of them from altered copies."""
    device = best_device()
    stocked_survey = cache(lambda path: survey(read_stocked(path)[0]))

    def crop(side: int, rng: np.random.Generator) -> tuple[torch.Tensor, Survey]:
        files = stock[rng.choice(list(shares), p=list(shares.values()))]
        grey, pores, aggregate = read_stocked(path := files[rng.integers(len(files))])
        window = _window(grey, side, rng)
        if changed := rng.random() < _ALTERED:
            grey = altered(grey, rng)
        if side <= SMALL_SIDE and rng.random() < _ALONE and pores[window].mean() <= MOST_POROSITY:
            whole = survey(grey[window])
        else:
            whole = survey(grey) if changed else stocked_survey(path)
        layers = np.array([layer[window] for layer in (grey, pores, aggregate)], dtype=np.float32)
        return _turned(torch.from_numpy(layers), rng), whole

    def draw(seed: int, count: int, side: int) -> Crops:
        rng = np.random.default_rng(seed)
        crops, surveys = zip(*(crop(side, rng) for _ in range(count)), strict=True)
        layers = torch.stack(crops).to(device)
        return Crops(layers[:, :1], Survey.joined(surveys).to(device), layers[:, 1:])

    return draw


def labelled_crops(images: Sequence[Labelled]) -> Draw:
    device, surveys = best_device(), [survey(image.grey) for image in images]
    smallest = min(min(image.grey.shape) for image in images) // 32 * 32

    def crop(image: Labelled, side: int, rng: np.random.Generator) -> torch.Tensor:
        window = _window(image.grey, min(side, smallest), rng)
        layers = [layer[window] for layer in (image.grey, image.pores, image.aggregate)]
        return _turned(torch.from_numpy(np.array(layers, dtype=np.float32)), rng)

    def draw(seed: int, count: int, side: int) -> Crops:
        rng = np.random.default_rng(seed)
        chosen = rng.integers(len(images), size=count)
        crops = torch.stack([crop(images[index], side, rng) for index in chosen]).to(device)
        return Crops(crops[:, :1], Survey.joined(surveys[index] for index in chosen).to(device), crops[:, 1:])

    return draw


def checked(draw: Draw, crops: Sequence[tuple[int, int]], steps: int) -> Iterator[Crops]:
    """The same batches at every check of a training, and never more of them than it has `steps`."""
    return (draw(seed, *crops[seed % len(crops)]) for seed in range(min(steps, _CHECKED_BATCHES)))


def _window(images: torch.Tensor | np.ndarray, side: int, rng: np.random.Generator) -> tuple:
    top, left = (rng.integers(extent - side + 1) for extent in images.shape[-2:])
    return ..., slice(top, top + side), slice(left, left + side)


def _turned(images: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
    return (
        (images.flip(-1) if rng.random() < 0.5 else images).rot90(int(rng.integers(4)), (-2, -1)).contiguous()
    )
