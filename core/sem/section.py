"""The part of a file that shows the specimen, and the slow stages that depend on its pixels alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.errors import InputError
from core.files import Upload
from core.images import read_image
from core.sem import review, thresholds
from core.sem.hybrid.reading import Reading
from core.sem.inputs import Lesson
from core.sem.memory import FEATURES, FINDINGS, MASKS, PIXELS, remembered
from core.sem.reading.fitness import unfit_reason
from core.sem.reading.micrograph import Micrograph, read_micrograph
from core.viewer.window import Window

if TYPE_CHECKING:
    from core.sem.segmenter.inference import Segmentation
    from core.sem.teaching.features import Tile

_MOST_KEPT_PIXELS = 12_000_000  # whose features, at 53 bytes a pixel, fit in `FEATURES`
_read = remembered(PIXELS)(read_micrograph)


@dataclass(frozen=True, eq=False)
class Section:
    """`crop` is the top, bottom, left and right in pixels. A bottom of None is the data bar.

    `weights` are those of a fine-tuned model, or None for the shipped one.
    """

    upload: Upload
    sidecar: Upload | None
    crop: tuple[int, int | None, int, int]
    keeps_features: bool = False

    @property
    def key(self) -> tuple:
        return self.upload, self.sidecar, self.crop

    @cached_property
    def micrograph(self) -> Micrograph:
        return _read(self.upload, self.sidecar)

    @property
    def bar_rows(self) -> int:
        return self.micrograph.bar_rows if self.crop[1] is None else self.crop[1]

    @cached_property
    def window(self) -> Window:
        """Where the section lies in the file. Transparent margins are always outside it."""
        clear_top, clear_bottom, clear_left, clear_right = self.micrograph.margins
        top, _, left, right = self.crop
        top, left, right = max(top, clear_top), max(left, clear_left), max(right, clear_right)
        rows, columns = self.micrograph.grey.shape
        return Window(
            top, left, max(rows - top - clear_bottom - self.bar_rows, 0), max(columns - left - right, 0)
        )

    @cached_property
    def grey(self) -> np.ndarray:
        return np.ascontiguousarray(self.micrograph.grey[self.window.slices()])

    def file_level(self, level: np.ndarray | float) -> np.ndarray:
        """The file's own grey level for a `level` from 0 to 255."""
        return self.micrograph.offset + self.micrograph.step * np.asarray(level)

    def highest_level(self, file_level: float) -> int:
        """The highest level from 0 to 255 that is at or below the file's own `file_level`; -1 if none is."""
        return int(np.count_nonzero(self.file_level(np.arange(256)) <= file_level)) - 1

    def laid_over(self, upload: Upload) -> np.ndarray:
        """The values of a mask or of strokes, drawn over this section or over its whole file."""
        picture = read_image(upload)
        values = picture.grey if picture.palette_indices is None else picture.palette_indices
        if picture.opaque is not None:
            values = values * picture.opaque
        if values.shape == self.micrograph.grey.shape:
            return values[self.window.slices()]
        if values.shape != self.grey.shape:
            sizes = [f"{each.shape[1]}×{each.shape[0]}" for each in (values, self.grey)]
            raise InputError(f"{upload.name} is {sizes[0]} pixels, but its image is {sizes[1]}.")
        return values

    @remembered(FINDINGS)
    def unfit_reason(self) -> str | None:
        return unfit_reason(self.grey)

    @remembered(FINDINGS)
    def histogram(self) -> np.ndarray:
        return thresholds.histogram(self.grey)

    @remembered(FINDINGS)
    def rule_level(self, rule: str) -> int:
        return thresholds.RULES[rule](self.grey)

    @remembered(FINDINGS)
    def review(self, segmented: bool, weights: Upload | None) -> tuple[str, ...]:
        found = self.segmentation(weights) if segmented else None
        return review.reasons(self.grey, found, tuned=weights is not None)

    def segmentation(self, weights: Upload | None) -> "Segmentation":
        packed = self._packed_segmentation(weights)
        return replace(packed, pores=self._unpacked(packed.pores), aggregate=self._unpacked(packed.aggregate))

    def taught_pores(self, weights: Upload | None, lesson: Lesson) -> np.ndarray:
        return self._unpacked(self._packed_taught_pores(weights, lesson))

    def features(self, weights: Upload | None) -> Iterable["Tile"]:
        """What a lesson sees. While an image is being painted they are kept, so each stroke is quick."""
        if self.keeps_features and self.grey.size <= _MOST_KEPT_PIXELS:
            return self._kept_features(weights)
        return self._features(weights)

    def hybrid_views(self, weights: Upload | None) -> np.ndarray:
        return self._hybrid_views(weights).copy()  # torch takes no read-only array

    @remembered(FINDINGS)
    def _hybrid_views(self, weights: Upload | None) -> np.ndarray:
        from core.sem.hybrid.model import load_hybrid

        return load_hybrid(weights).views(self.grey)

    @remembered(FINDINGS)
    def hybrid_reading(self, weights: Upload | None) -> Reading:
        from core.sem.hybrid.model import load_hybrid

        return load_hybrid(weights).heads.read(self.hybrid_views(weights))

    @remembered(MASKS)
    def _packed_segmentation(self, weights: Upload | None) -> "Segmentation":
        """At one bit a pixel, the masks of a whole batch stay in memory."""
        from core.sem.segmenter.inference import load_segmenter, segment

        found = segment(self.grey, load_segmenter(weights))
        return replace(found, pores=np.packbits(found.pores), aggregate=np.packbits(found.aggregate))

    @remembered(MASKS)
    def _packed_taught_pores(self, weights: Upload | None, lesson: Lesson) -> np.ndarray:
        from core.sem.teaching.storage import correction_of

        return np.packbits(correction_of(lesson, weights).pores(self.features(weights), self.grey.shape))

    @remembered(FEATURES)
    def _kept_features(self, weights: Upload | None) -> tuple["Tile", ...]:
        return tuple(self._features(weights))

    def _features(self, weights: Upload | None) -> Iterable["Tile"]:
        from core.sem.segmenter.inference import load_segmenter
        from core.sem.teaching.features import tiles

        return tiles(self.grey, load_segmenter(weights))

    def _unpacked(self, bits: np.ndarray) -> np.ndarray:
        return np.unpackbits(bits, count=self.grey.size).reshape(self.grey.shape).view(bool)
