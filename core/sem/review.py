"""How far the segmenter's porosity may be off, and when a person should check its mask.

The limits were set on training images of the simulator, so that errors over 12 points are marked.
"""

import json
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import cv2
import numpy as np

from core.files import asset
from core.sem.reading.fitness import is_faint, means_and_noise
from core.sem.thresholds import histogram

if TYPE_CHECKING:
    from core.sem.segmenter.inference import Segmentation

_MOST_TRAINED_POROSITY = 0.55
_MOST_DOUBTFUL = 0.1
_MOST_EXPECTED_ERROR = 0.015
_MOST_GAP = 0.04  # between the mask's porosity and the overview's
_MOST_OUTLINE = 0.2  # of the porosity; a pixel more round the finest pores would double them
_GROSS = 0.12  # a smaller porosity cannot be grossly too high
_SMALL_FIELD_PIXELS = 200**2
_BLOCK = 4  # pixels; the greys of pore and solid are measured in blocks that lie wholly in one of them
_LEAST_BLOCKS = 6
_LEAST_CONTRAST = 3  # between pore and solid, in deviations of the noise
_MOST_PORE_SCATTER = 0.42
_NOTABLE = 0.05  # the porosity from which the pores' outline matters
_MOST_MASK_LEVELS = 3
_MASK_LIKE = (
    "The image has only two or three grey levels, so it may be a mask. Only dark areas count as pores."
)


@dataclass(frozen=True)
class _Greys:
    """How the mask's pores look beside its solid. `scatter` is their range of grey over their depth below it."""

    scatter: float
    contrast_to_noise: float


@cache
def _interval_factor() -> float:
    return json.loads(asset("sem", "segmenter.json").read_text())["factor_90"]


def half_width(found: "Segmentation") -> float:
    """Half of the 90% interval on the shipped segmenter's porosity, as a fraction of the whole image."""
    return float(np.hypot(model_half_width(found), _outline_allowance(found.pores)))


def model_half_width(found: "Segmentation") -> float:
    """The part of `half_width` that holds 90% of the errors on simulated images."""
    return _interval_factor() * found.spread


def _outline_allowance(pores: np.ndarray) -> float:
    """A real pore's outline is a matter of judgement, and published masks draw it up to a pixel farther out."""
    grown = cv2.dilate(pores.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    area = np.count_nonzero(pores)
    return float(min(np.count_nonzero(grown) - area, _MOST_OUTLINE * area) / pores.size)


def reasons(grey: np.ndarray, found: "Segmentation | None", tuned: bool = False) -> tuple[str, ...]:
    """Why a person should check the mask of this 8-bit image. `found` is None for a threshold's mask."""
    causes = {
        "The darker half of the image is one grey within the noise, and could be pore or solid. "
        "Check the mask, or take the image with more contrast.": is_faint(grey)
    }
    if found:
        causes |= _segmenter_causes(found)
        if not tuned:  # the overview knows nothing of a lab's own masks
            causes |= _overview_causes(found)
        causes[_MASK_LIKE] = int(np.count_nonzero(histogram(grey))) <= _MOST_MASK_LEVELS
        if greys := _greys(grey, found.pores):
            causes |= _grey_causes(greys, found.pores.mean())
    return tuple(cause for cause, holds in causes.items() if holds)


def _segmenter_causes(found: "Segmentation") -> dict[str, bool]:
    porosity, small = found.pores.mean(), found.pores.size < _SMALL_FIELD_PIXELS
    return {
        f"The porosity lies above the {_MOST_TRAINED_POROSITY:.0%} that the segmenter was trained up to.": (
            porosity > _MOST_TRAINED_POROSITY
        ),
        "The segmenter is uncertain about a large part of the image. Check the mask.": (
            found.doubtful > _MOST_DOUBTFUL
        ),
        "The field is too small to show whether its darkest phase is pore or paste. "
        "Check the mask, or take a larger field.": small and porosity > _GROSS,
    }


def _overview_causes(found: "Segmentation") -> dict[str, bool]:
    gap = abs(found.pores.mean() - found.expected)
    unclear = found.expected_error > _MOST_EXPECTED_ERROR or gap > _MOST_GAP
    return {
        "The image's greys and texture leave it open which of its darker areas are pores. Check the mask.": unclear
    }


def _grey_causes(greys: _Greys, porosity: float) -> dict[str, bool]:
    return {
        "The pores are barely darker than the solid, given the noise. Check the mask, or take the image with "
        "more contrast.": greys.contrast_to_noise < _LEAST_CONTRAST,
        "The pores vary widely in grey, as when no resin fills them, so their outline is uncertain and the "
        "porosity may be too low. Check the mask.": greys.scatter > _MOST_PORE_SCATTER
        and porosity > _NOTABLE,
    }


def _greys(grey: np.ndarray, pores: np.ndarray) -> _Greys | None:
    """None if the pores, or the solid, are too few or too fine to measure."""
    size = [side // _BLOCK for side in grey.shape[::-1]]
    blocks, cover = (
        cv2.resize(layer, size, interpolation=cv2.INTER_AREA) for layer in (grey, pores * np.uint8(100))
    )
    in_pores, in_solid = blocks[cover > 90], blocks[cover < 10]
    if min(in_pores.size, in_solid.size) < _LEAST_BLOCKS:
        return None
    (darker, pore, lighter), solid = np.quantile(in_pores, [0.1, 0.5, 0.9]), max(np.median(in_solid), 1)
    return _Greys(
        scatter=(lighter - darker) / max(solid - darker, 1),
        contrast_to_noise=(solid - pore) / max(means_and_noise(grey)[1].std(), 0.1),
    )
