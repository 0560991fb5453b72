"""What a lesson knows of each pixel: the segmenter's decoder features, and filters at several scales."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
import torch
from torch.nn import functional

from core.learning.training import half_precision
from core.sem import levels
from core.sem.segmenter.network import REACH, STRIDE, Segmenter
from core.sem.survey import Survey, halved, survey
from core.sem.tiling import spans

COARSE_GROUPS = (14, 8, 32)  # the filters, and the decoder's last two maps
FINE_GROUPS = (3, 8)  # the grey level and the logit, and the decoder's last map
_TILE = 1024
_SURE_LOGIT = 3  # larger logits are flattened to this, so that strokes can overrule a confident mistake


@dataclass(frozen=True, eq=False)
class Tile:
    """The features of the pixels at `rows` and `columns`, along the last axis.

    `fine` and the segmenter's `logit` have a value for each pixel, and `coarse` for each cell of 2×2 pixels.
    """

    rows: slice
    columns: slice
    logit: np.ndarray
    fine: np.ndarray
    coarse: np.ndarray


def tiles(grey: np.ndarray, network: Segmenter) -> Iterator[Tile]:
    """The features of an 8-bit image, which its gain and offset do not change. Tiles may overhang its edge."""
    whole = survey(grey)
    padded = np.pad(grey, [(0, -side % STRIDE) for side in grey.shape], mode="symmetric")
    for down, across in product(*(spans(side, _TILE, REACH, STRIDE) for side in padded.shape)):
        logit, fine, coarse = _features(levels.as_batch(padded[down.read, across.read]), whole, network)
        kept, cells = (down.kept, across.kept), (down.in_cells(2).kept, across.in_cells(2).kept)
        yield Tile(down.own, across.own, logit[kept], fine[kept], coarse[cells])


@torch.inference_mode()
def _features(image: torch.Tensor, whole: Survey, network: Segmenter) -> tuple[np.ndarray, ...]:
    device = next(network.parameters()).device
    with half_precision(device):
        half, full, logits = network.decode(image.to(device), whole.to(device))
    pore, aggregate = logits[0].cpu().numpy()
    against_median, _, above_darkest = levels.channels(image, whole.quantiles)[0].numpy()
    sureness = np.tanh(pore / 4)
    fine = np.array([_blur(against_median, 0.7), _blur(above_darkest, 0.7), sureness])
    filters = _filters(against_median, fine, aggregate)
    return (
        _SURE_LOGIT * np.tanh(pore / _SURE_LOGIT),
        _stacked(torch.from_numpy(fine)[None], full),
        _stacked(torch.from_numpy(filters)[None], functional.avg_pool2d(full, 2), half),
    )


def _filters(grey: np.ndarray, fine: np.ndarray, aggregate: np.ndarray) -> np.ndarray:
    """At half resolution: brightness, roughness and the segmenter's opinion, each at several scales."""
    smooth, above_darkest, sureness = map(halved, fine)
    roughness = [
        _blur(halved((grey - fine[0]) ** 2), 1.5),
        _blur(halved((fine[0] - _blur(grey, 1.5)) ** 2), 1),
        _blur((smooth - _blur(smooth, 1.5)) ** 2, 2.5),
    ]
    return np.array(
        [
            smooth,
            *(_blur(smooth, sigma) for sigma in (0.7, 1.5, 3, 6)),
            above_darkest,
            _blur(above_darkest, 1.5),
            *np.sqrt(np.abs(roughness)),
            sureness,
            *(_blur(sureness, sigma) for sigma in (0.7, 2)),
            np.tanh(halved(aggregate) / 4),
        ]
    )


def _stacked(*maps: torch.Tensor) -> np.ndarray:
    return torch.cat([each[0].permute(1, 2, 0).cpu().half() for each in maps], dim=2).numpy()


def _blur(image: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), sigma)
