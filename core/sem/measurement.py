"""The porosity of one image, or the reason why it has none."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np

from core.errors import InputError
from core.sem import review
from core.sem.field import Field
from core.sem.held_out import held_out_record
from core.sem.hybrid.reading import Reading
from core.sem.inputs import METHODS
from core.sem.memory import FINDINGS, remembered
from core.sem.phases.areas import PhaseAreas, phase_areas
from core.sem.thresholds import RULES

# Of the area that a lesson changes. Set for 90% on simulated laboratories: see docs/teaching.md.
_LESSON_ERROR_SHARE = 0.35


@dataclass(frozen=True)
class Measurement:
    """One image's result. Porosities are fractions, and `low` and `high` bound the segmenter's error at 90%.

    An image without a `porosity` has a `reason`. `review` says why a person should check the mask.
    """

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
    simulated: bool = False
    counted_share: float | None = None
    whole_field_porosity: float | None = None
    thresholds: dict[str, float] = field(default_factory=dict)
    hybrid: Reading | None = None
    phases: PhaseAreas | None = None
    review: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    corrections: str = ""
    left_out: bool = False

    @property
    def counts(self) -> bool:
        """Whether this field is part of its specimen's statistics."""
        return self.porosity is not None and not self.left_out


def measure(image: Field, hybrid: bool = False, phases: bool = False) -> Measurement:
    """The porosity of a field, and on request the `hybrid` model's reading and the `phases`.

    It never raises for a bad image: the measurement keeps what was read, with a `reason`.
    """
    entry = image.entry
    result = replace(
        deepcopy(_measure(image)),
        specimen=entry.specimen,
        corrections=entry.corrections.described(),
        left_out=entry.corrections.left_out,
    )
    if result.whole_field_porosity is None:
        return result
    if hybrid:
        reading = image.section.hybrid_reading(image.models.hybrid)
        reasons = (*result.review, *reading.review_against(result.whole_field_porosity))
        result = replace(result, hybrid=reading, review=reasons)
    return replace(result, phases=deepcopy(phase_areas(image))) if phases else result


@remembered(FINDINGS)
def _measure(image: Field) -> Measurement:
    upload, section = image.entry.upload, image.section
    result = Measurement(upload.name, "", simulated=upload.simulated)
    try:
        pixel_um, source = image.scale
        result = replace(
            result,
            pixel_size_um=pixel_um,
            scale_source=source,
            data_bar_rows=section.bar_rows,
            detector=section.micrograph.metadata.detector,
            notes=section.micrograph.notes,
        )
        if reason := image.refusal:
            return replace(result, reason=reason)
        pores, counted = image.masks
    except InputError as error:
        return replace(result, reason=str(error))
    porosity = float(np.count_nonzero(pores) / np.count_nonzero(counted))
    share = float(np.count_nonzero(counted) / counted.size)
    below = np.cumsum(section.histogram())
    result = replace(
        result,
        porosity=porosity,
        counted_share=share,
        whole_field_porosity=float(np.count_nonzero(image.found_pores) / counted.size),
        thresholds={rule: float(below[section.rule_level(rule)]) for rule in RULES},
        stands_on=_basis(image),
        review=_review(image),
    )
    if image.method != "network":
        return result
    if (half := _half_width(image)) is None:
        note = "This fine-tuned segmenter was not checked against true masks or porosities, so it gives no interval."
        return replace(result, notes=(*result.notes, note))
    return replace(result, low=max(porosity - half / share, 0.0), high=min(porosity + half / share, 1.0))


def _half_width(image: Field) -> float | None:
    """Half of the 90% interval, as a fraction of the whole image."""
    if not image.models.segmenter:
        half = review.half_width(image.segmentation)
    elif (held_out := held_out_record(image.models.segmenter).half_width) is None:
        return None
    else:
        # The lab has drawn its own outlines, so they need no allowance.
        half = max(review.model_half_width(image.segmentation), held_out)
    if image.lesson:
        half += _LESSON_ERROR_SHARE * float(np.mean(image.found_pores != image.segmentation.pores))
    return half


def _basis(image: Field) -> str:
    if image.method == "network":
        method = "fine-tuned segmenter" if image.models.segmenter else "segmenter trained on simulation"
    elif image.method == "manual":
        method = f"{METHODS['manual']} {image.manual_threshold:g}"
    else:
        method = f"{METHODS[image.method]} threshold"
    if image.lesson:
        method += (
            " and taught by strokes on a simulated image"
            if image.lesson.simulated
            else " and taught by strokes"
        )
    source = "simulated image" if image.entry.upload.simulated else "measured image"
    return f"{source}, {method}, {'paste' if image.recipe.basis == 'paste' else 'whole field'}"


def _review(image: Field) -> tuple[str, ...]:
    segmented, weights = image.method == "network", image.models.segmenter
    reasons = image.section.review(segmented, weights)
    if segmented and weights:
        reasons += held_out_record(weights).warnings
    if image.section.micrograph.pages > 1:
        reasons += ("The file holds several pages, and only the first is measured.",)
    return reasons
