"""The porosity of one image, or the reason why it has none."""

import json
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from core.errors import InputError
from core.files import asset
from core.sem.field import Field
from core.sem.hybrid.reading import Reading
from core.sem.inputs import METHODS
from core.sem.thresholds import histogram

_MOST_TRAINED_POROSITY = 0.55


@dataclass(frozen=True)
class Measurement:
    """Porosities are fractions. `low` and `high` bound the segmenter's error at 90%, as seen on simulation."""

    file: str
    specimen: str
    porosity: float | None = None
    reason: str | None = None
    low: float | None = None
    high: float | None = None
    pixel_size_um: float | None = None
    scale_source: str = ""
    data_bar_rows: int | None = None
    detector: str = ""
    stands_on: str = ""
    counted_share: float | None = None
    whole_field_porosity: float | None = None
    thresholds: dict[str, float] = field(default_factory=dict)
    hybrid: Reading | None = None
    review: tuple[str, ...] = ()
    corrections: str = ""
    left_out: bool = False


def measure(image: Field, hybrid: bool = False) -> Measurement:
    """Never raises for a bad image: its measurement keeps what was read, with a `reason`."""
    result = image.memory.recall(image.key, lambda: _measure(image))
    if not hybrid or result.whole_field_porosity is None:
        return result
    reading = image.hybrid_reading()
    review = (*result.review, *reading.review_against(result.whole_field_porosity))
    return replace(result, hybrid=reading, review=review)


def _measure(image: Field) -> Measurement:
    corrections = image.entry.corrections
    result = Measurement(
        image.entry.upload.name,
        image.entry.specimen,
        corrections=corrections.described(),
        left_out=corrections.left_out,
    )
    try:
        pixel_um, source = image.scale
        detector = image.micrograph.metadata.detector
        result = replace(
            result,
            pixel_size_um=pixel_um,
            scale_source=source,
            data_bar_rows=image.bar_rows,
            detector=detector,
        )
        if reason := image.refusal:
            return replace(result, reason=reason)
        pores, counted = image.masks
    except InputError as error:
        return replace(result, reason=str(error))
    porosity = float(np.count_nonzero(pores) / np.count_nonzero(counted))
    share = float(np.count_nonzero(counted) / counted.size)
    below = np.cumsum(histogram(image.grey))
    result = replace(
        result,
        porosity=porosity,
        counted_share=share,
        whole_field_porosity=float(np.count_nonzero(image.found_pores) / counted.size),
        thresholds={name: float(below[level]) for name, level in image.rule_levels.items()},
        stands_on=_stands_on(image),
        review=_review(image, porosity * share),
    )
    if image.method != "network" or image.models.segmenter:
        return result
    half = interval_factor() * image.segmentation.spread / share
    return replace(result, low=max(porosity - half, 0.0), high=min(porosity + half, 1.0))


@cache
def interval_factor() -> float:
    return json.loads(asset("sem", "segmenter.json").read_text())["factor_90"]


def _stands_on(image: Field) -> str:
    if image.method == "network":
        method = "fine-tuned segmenter" if image.models.segmenter else "segmenter trained on simulation"
    else:
        method = METHODS[image.method] + (
            f" {image.manual_threshold:g}" if image.method == "manual" else " threshold"
        )
    source = "simulated image" if image.entry.simulated else "measured image"
    return f"{source}, {method}, {'paste' if image.recipe.basis == 'paste' else 'whole field'}"


def _review(image: Field, porosity: float) -> tuple[str, ...]:
    causes = {
        "The porosity lies above the 55% that the segmenter was trained up to.": image.method == "network"
        and porosity > _MOST_TRAINED_POROSITY,
        "The darker half of the image is one grey within the noise, and could be pore or solid. "
        "Check the mask, or take the image with more contrast.": image.faint,
        "The file holds several pages, and only the first is measured.": image.micrograph.pages > 1,
    }
    return tuple(cause for cause, holds in causes.items() if holds)
