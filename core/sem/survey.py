"""Statistics of a whole image that tell what kind of section it shows.

A histogram cannot say whether the darkest phase is smooth resin, mottled paste or the wall of an empty pore.
Its roughness can, and so can the way in which the histogram narrows as the image is blurred.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
import torch

from core.sem import levels

_BAND_STARTS = np.array([0, 0.005, 0.02, 0.05, 0.1, 0.18, 0.28, 0.4, 0.55, 0.7, 0.85, 0.96])  # dark to bright
_SCALES = 4  # blocks of 2, 4, 8 and 16 pixels
_MOST_BLOCKS = 160**2
_LEAST_ROUGHNESS = 0.004  # of the image's range; about one grey level
LENGTH = 3 * len(levels.FRACTIONS) + 2 * _SCALES * len(_BAND_STARTS)


class Survey(NamedTuple):
    """A row for each image: its `levels.quantiles`, and `LENGTH` numbers that gain and offset do not change."""

    quantiles: torch.Tensor
    statistics: torch.Tensor

    @classmethod
    def joined(cls, surveys: Iterable["Survey"]) -> "Survey":
        return cls(*map(torch.cat, zip(*surveys, strict=True)))

    def to(self, device: torch.device) -> "Survey":
        return Survey(self.quantiles.to(device), self.statistics.to(device))


def survey(grey: np.ndarray) -> Survey:
    image = levels.as_batch(grey)
    quantiles = levels.quantiles(image)
    measured, span = quantiles[0, :-1].numpy(), float(quantiles[0, -1])
    pyramid = [image[0, 0].numpy()]
    for _ in range(_SCALES):
        pyramid.append(halved(pyramid[-1]))
    narrowing = [
        8 * (np.quantile(np.sort(_sampled(blocks)), levels.FRACTIONS, method="nearest") - measured) / span
        for blocks in pyramid[2:4]
    ]
    roughness = [_roughness_by_band(fine, blocks, span) for fine, blocks in pairwise(pyramid)]
    numbers = np.concatenate([levels.histogram_shape(quantiles)[0], *narrowing, *roughness], dtype=np.float32)
    return Survey(quantiles, torch.from_numpy(numbers.clip(-5, 5))[None])


def _roughness_by_band(fine: np.ndarray, blocks: np.ndarray, span: float) -> np.ndarray:
    """The mean and scatter of the log deviation within blocks, for each band of the blocks' brightness."""
    brightness = _sampled(blocks)
    deviation = np.sqrt(np.maximum(_sampled(halved(fine * fine)) - brightness**2, 0))
    ordered = np.log(deviation[np.argsort(brightness)] / span + _LEAST_ROUGHNESS)
    starts = (_BAND_STARTS * len(ordered)).astype(int)
    counts = np.maximum(np.diff(starts, append=len(ordered)), 1)
    mean, square = (np.add.reduceat(values, starts) / counts for values in (ordered, ordered**2))
    return np.concatenate([mean + 3, 2 * np.sqrt(np.maximum(square - mean**2, 0)) - 1])


def _sampled(blocks: np.ndarray) -> np.ndarray:
    stride = max(1, int((blocks.size / _MOST_BLOCKS) ** 0.5))
    return blocks[::stride, ::stride].ravel()


def halved(image: np.ndarray) -> np.ndarray:
    """The means of blocks of 2×2 pixels. An odd last row or column is dropped."""
    rows, columns = (max(side // 2, 1) for side in image.shape)
    return cv2.resize(image[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
