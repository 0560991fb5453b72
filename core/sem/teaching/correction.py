"""Kernel logistic regression on top of the segmenter's logit.

The correction is a linear term, plus Gaussian kernels among the painted pixels, which fade where the image is unlike
any stroke. Anchors pull the rest of the image towards the segmenter's own answer.

The larger products are all in torch: numpy's threads would go on spinning while torch's draw the mask.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch.nn import functional

from core.sem.teaching.features import COARSE_GROUPS, FINE_GROUPS, Tile
from core.sem.teaching.samples import PORE, UNMARKED, Samples

# Chosen on simulated laboratories with validation seeds: see docs/teaching.md.
_CENTRES = 32
_SHARPNESS = 1.2  # of the kernel, where features have a total variance of 1
_KERNEL_SD, _LINEAR_SD = 0.8, 0.3  # prior deviations of the two terms, in logits
_ANCHOR_WEIGHT = 200  # of all anchors together, in painted pixels
_MOST_PAINTED_WEIGHT = 1000  # so that a broad brush does not outvote the anchors
_ANCHOR_SURENESS = 4
_STRIP_VALUES = 250_000  # at a time, which fit in the processor's cache


@dataclass(frozen=True, eq=False)
class Correction:
    """With z = `scale` × coarse features, a pixel's logit gains

    `bias` + fine features · `fine` + z · `coarse` + Σ `heights` exp(−|z − `centres`|²).
    """

    bias: np.ndarray
    fine: np.ndarray
    coarse: np.ndarray
    scale: np.ndarray
    centres: np.ndarray
    heights: np.ndarray

    def pores(self, tiles: Iterable[Tile], shape: tuple[int, ...]) -> np.ndarray:
        """The corrected mask of the image of this `shape`."""
        mask = np.empty(shape, bool)
        for tile in tiles:
            cells = cv2.resize(self._of_cells(tile.coarse), tile.logit.shape[::-1])
            own = mask[tile.rows, tile.columns]
            own[:] = (tile.logit + self._of_pixels(tile.fine) + cells > 0)[: len(own), : own.shape[1]]
        return mask

    def _of_pixels(self, features: np.ndarray) -> np.ndarray:
        weights = torch.tensor(self.fine)
        strips = [strip @ weights for strip in _strips(features)]
        return torch.cat(strips).numpy() + self.bias

    def _of_cells(self, features: np.ndarray) -> np.ndarray:
        scale, centres, heights, weights = map(
            torch.tensor, (self.scale, self.centres, self.heights, self.coarse)
        )
        scaled = (strip.mul_(scale).flatten(0, 1) for strip in _strips(features))
        values = [_kernel(z, centres) @ heights + z @ weights for z in scaled]
        return torch.cat(values).view(features.shape[:2]).numpy()


def learn(samples: Samples) -> Correction:
    """The correction that follows the strokes, and keeps to the segmenter where they say nothing."""
    anchor = samples.label == UNMARKED
    fine_mean, fine_scale = _standardisation(samples.fine[anchor], FINE_GROUPS)
    coarse_mean, coarse_scale = _standardisation(samples.coarse[anchor], COARSE_GROUPS)
    scale = _SHARPNESS**0.5 * coarse_scale
    z = torch.from_numpy(samples.coarse * scale)
    centres = torch.from_numpy(_cluster_centres(z.numpy()[~anchor]))
    # Nyström's basis, in which the kernel's prior is a plain ridge penalty.
    values, vectors = torch.linalg.eigh(_kernel(centres, centres).double())
    basis = _KERNEL_SD * vectors / values.clamp(min=1e-3).sqrt()
    columns = [
        np.ones((len(z), 1)),
        (samples.fine - fine_mean) * fine_scale * _LINEAR_SD,
        (samples.coarse - coarse_mean) * coarse_scale * _LINEAR_SD,
        (_kernel(z, centres).double() @ basis).numpy(),
    ]
    untaught = torch.tensor(_ANCHOR_SURENESS * samples.logit).sigmoid().numpy()
    target = np.where(anchor, untaught, samples.label == PORE)
    weight = np.where(anchor, _ANCHOR_WEIGHT / anchor.sum(), min(1, _MOST_PAINTED_WEIGHT / (~anchor).sum()))
    problem = np.hstack(columns), samples.logit, target, weight
    solution = _ridge_logistic(*(torch.tensor(each, dtype=torch.float64) for each in problem))
    bias, fine, coarse, heights = np.split(solution, np.cumsum([each.shape[1] for each in columns[:-1]]))
    fine, coarse = fine * fine_scale * _LINEAR_SD, coarse * coarse_scale * _LINEAR_SD
    bias = bias - fine @ fine_mean - coarse @ coarse_mean
    terms = bias, fine, coarse / scale, scale, centres.numpy(), basis.numpy() @ heights
    return Correction(*(term.astype(np.float32) for term in terms))


def _cluster_centres(painted: np.ndarray) -> np.ndarray:
    """By k-means, so that every stroke that looks unlike the others gets a kernel."""
    distinct = np.unique(painted, axis=0)
    if len(distinct) <= _CENTRES:
        return distinct
    cv2.setRNGSeed(0)  # OpenCV's k-means takes a tenth of the time of scikit-learn's
    rounds, unlabelled = (cv2.TERM_CRITERIA_MAX_ITER, 5, 0.0), np.empty(0, np.int32)
    return cv2.kmeans(distinct, _CENTRES, unlabelled, rounds, 1, cv2.KMEANS_PP_CENTERS)[2]


def _standardisation(features: np.ndarray, groups: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and the factor that gives each group an equal share of a total variance near 1."""
    deviations = np.split(features.std(axis=0, dtype=np.float32), np.cumsum(groups)[:-1])
    # A nearly constant feature must not be magnified: on the next image it may not be constant.
    spreads = [(each + 0.2 * each.mean() + 1e-3) * np.sqrt(len(each) * len(groups)) for each in deviations]
    return features.mean(axis=0, dtype=np.float32), 1 / np.concatenate(spreads, dtype=np.float32)


def _ridge_logistic(
    design: torch.Tensor, offset: torch.Tensor, target: torch.Tensor, weight: torch.Tensor
) -> np.ndarray:
    """Newton's method with step halving. scikit-learn's logistic regression takes no offset."""

    def loss(coefficients: torch.Tensor) -> torch.Tensor:
        logit = offset + design @ coefficients
        return weight @ (functional.softplus(logit) - target * logit) + coefficients @ coefficients / 2

    coefficients = design.new_zeros(design.shape[1])
    for _ in range(30):
        chance = torch.sigmoid(offset + design @ coefficients)
        gradient = design.T @ (weight * (chance - target)) + coefficients
        curvature = (design.T * (weight * chance * (1 - chance))) @ design + torch.eye(len(gradient))
        step = torch.linalg.solve(curvature, gradient)
        if gradient @ step < 0.05:
            break
        while loss(coefficients - step) > loss(coefficients):
            step /= 2
        coefficients -= step
    return coefficients.numpy()


def _kernel(points: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
    exponent = torch.addmm(-centres.square().sum(1), points, centres.T, alpha=2)
    # Far below the floor, `exp` gives denormal numbers, on which a processor is very slow.
    return (
        exponent.sub_(torch.linalg.vector_norm(points, dim=1, keepdim=True).square_()).clamp_(-30, 0).exp_()
    )


def _strips(features: np.ndarray) -> Iterable[torch.Tensor]:
    rows = max(1, _STRIP_VALUES // features[0].size)
    return (torch.tensor(features[top : top + rows]).float() for top in range(0, len(features), rows))
