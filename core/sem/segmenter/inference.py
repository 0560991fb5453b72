"""The segmenter on an image of any size, at its own resolution."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import cv2
import numpy as np
import torch

from core.files import Upload, asset
from core.learning.store import load_weights, placed
from core.learning.training import half_precision
from core.sem import levels
from core.sem.segmenter.network import REACH, STRIDE, Segmenter
from core.sem.survey import Survey, survey
from core.sem.tiling import spans

SHIPPED = asset("sem", "segmenter.safetensors")
_TILE = 1024
_SMALLEST_GRAIN = 400  # pixels


@dataclass(frozen=True, eq=False)
class Segmentation:
    """`doubtful` is the share of pixels that could be pore or solid.

    `expected` is the porosity that the overview reads from the whole image, and `expected_error` its likely error.
    """

    pores: np.ndarray
    aggregate: np.ndarray
    doubtful: float
    expected: float
    expected_error: float

    @property
    def spread(self) -> float:
        """What the error in the mask's porosity is proportional to."""
        return self.doubtful / 2 + self.expected_error


def new_segmenter(weights: Upload | None = None) -> Segmenter:
    """The shipped network, or a fine-tuned one."""
    network = Segmenter()
    load_weights(network, SHIPPED.read_bytes())
    if weights:
        # A file of Porewise 0.2.0 has no overview. It gets the shipped one but not its advice, and so reads as before.
        unadvised = network.overview.state_dict(prefix="overview.")
        load_weights(network, weights.data, unadvised | {"advice.weight": 0 * network.advice.weight})
    return placed(network)


load_segmenter = lru_cache(maxsize=4)(new_segmenter)


@torch.inference_mode()
def logits(
    grey: np.ndarray, network: Segmenter, tile: int = _TILE, whole: Survey | None = None
) -> np.ndarray:
    """Pore and aggregate logits. Tiles overlap by the network's whole reach, so they leave no seams."""
    device = next(network.parameters()).device
    whole = (whole or survey(grey)).to(device)
    padded = np.pad(grey, [(0, -side % STRIDE) for side in grey.shape], mode="symmetric")
    result = np.empty((2, *padded.shape), np.float16)
    for down, across in product(*(spans(side, tile, REACH, STRIDE) for side in padded.shape)):
        with half_precision(device):
            seen = network(levels.as_batch(padded[down.read, across.read]).to(device), whole)[0]
        result[:, down.own, across.own] = seen[:, down.kept, across.kept].half().cpu().numpy()
    return result[:, : grey.shape[0], : grey.shape[1]]


@torch.inference_mode()
def segment(grey: np.ndarray, network: Segmenter) -> Segmentation:
    whole = survey(grey).to(next(network.parameters()).device)
    pore, aggregate = logits(grey, network, whole=whole)
    estimate = network.overview.estimate(whole.statistics)
    doubtful = np.count_nonzero(np.abs(pore) < 1) / pore.size
    return Segmentation(
        pore > 0, _large_grains(aggregate > 0), doubtful, float(estimate.porosity), float(estimate.error)
    )


def _large_grains(aggregate: np.ndarray) -> np.ndarray:
    """Specks of aggregate are smooth spots of paste."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(aggregate.view(np.uint8))
    return aggregate & (stats[:, cv2.CC_STAT_AREA] >= _SMALLEST_GRAIN)[labels]
