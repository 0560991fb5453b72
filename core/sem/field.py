"""One image on its way to a mask: read, cropped, segmented and corrected, each when first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import cv2
import numpy as np

from core.errors import InputError
from core.files import Upload
from core.sem.hybrid.reading import Reading
from core.sem.inputs import ImageEntry, Models, Recipe
from core.sem.memory import FORGETFUL, Memory
from core.sem.reading.fitness import is_faint, unfit_reason
from core.sem.reading.micrograph import Micrograph, read_micrograph
from core.sem.thresholds import RULES

if TYPE_CHECKING:
    from core.sem.segmenter.inference import Segmentation


def _digest(upload: Upload | None) -> str | None:
    return upload.digest if upload else None


@dataclass(frozen=True, eq=False)
class Field:
    entry: ImageEntry
    recipe: Recipe = Recipe()  # noqa: RUF009 (frozen)
    models: Models = Models()  # noqa: RUF009
    memory: Memory = FORGETFUL

    @property
    def key(self) -> tuple:
        """Everything that the measurement depends on."""
        entry = self.entry
        labels = entry.upload.name, entry.specimen, entry.simulated
        return *self._file_key, *labels, entry.corrections, self.recipe, _digest(self.models.segmenter)

    @property
    def _file_key(self) -> tuple:
        return self.entry.upload.digest, _digest(self.entry.sidecar)

    @cached_property
    def micrograph(self) -> Micrograph:
        return self.memory.recall(
            self._file_key, lambda: read_micrograph(self.entry.upload, self.entry.sidecar)
        )

    @property
    def bar_rows(self) -> int:
        chosen = self.entry.corrections.bottom, self.recipe.bar_rows
        return next((rows for rows in chosen if rows is not None), self.micrograph.bar_rows)

    @property
    def crop(self) -> tuple[int, int, int, int]:
        """Top, bottom, left and right."""
        corrections = self.entry.corrections
        return corrections.top, self.bar_rows, corrections.left, corrections.right

    @cached_property
    def grey(self) -> np.ndarray:
        top, bottom, left, right = self.crop
        rows, columns = self.micrograph.grey.shape
        kept = self.micrograph.grey[top : max(rows - bottom, 0), left : max(columns - right, 0)]
        return np.ascontiguousarray(kept)

    @property
    def scale(self) -> tuple[float | None, str]:
        """The pixel size in µm, and where it comes from."""
        sources = (
            (self.entry.corrections.pixel_size_um, "user"),
            (self.micrograph.pixel_um, self.micrograph.metadata.source),
            (self.recipe.pixel_size_um, "user"),
        )
        return next((source for source in sources if source[0]), (None, ""))

    @property
    def refusal(self) -> str | None:
        """Why this image gets no number."""
        if self.micrograph.colour:
            return "This is a colour picture, not a grey micrograph."
        unfit = self.memory.recall(("fitness", self._file_key, self.crop), lambda: unfit_reason(self.grey))
        metadata = self.micrograph.metadata
        if not unfit and metadata.secondary_electrons and not self.recipe.polished:
            return (
                f"The detector ({metadata.detector}) sees secondary electrons, in which dark can be shadow and "
                "not pore. If this is a flat polished section, confirm that it is (--polished)."
            )
        return unfit

    @property
    def faint(self) -> bool:
        return self.memory.recall(("faint", self._file_key, self.crop), lambda: is_faint(self.grey))

    @cached_property
    def segmentation(self) -> "Segmentation":
        def compute() -> "Segmentation":
            from core.sem.segmenter.inference import load_segmenter, segment

            return segment(self.grey, load_segmenter(self.models.segmenter))

        return self.memory.recall(
            ("mask", self._file_key, self.crop, _digest(self.models.segmenter)), compute
        )

    @cached_property
    def hybrid_views(self) -> np.ndarray:
        from core.sem.hybrid.model import load_hybrid

        key = ("views", self._file_key, self.crop, _digest(self.models.hybrid))
        return self.memory.recall(key, lambda: load_hybrid(self.models.hybrid).views(self.grey))

    def hybrid_reading(self) -> Reading:
        from core.sem.hybrid.model import load_hybrid

        key = ("reading", self._file_key, self.crop, _digest(self.models.hybrid))
        return self.memory.recall(key, lambda: load_hybrid(self.models.hybrid).heads.read(self.hybrid_views))

    @cached_property
    def rule_levels(self) -> dict[str, int]:
        key = ("rules", self._file_key, self.crop)
        return self.memory.recall(key, lambda: {name: rule(self.grey) for name, rule in RULES.items()})

    @property
    def method(self) -> str:
        return self.recipe.method if self.entry.corrections.threshold is None else "manual"

    @property
    def manual_threshold(self) -> float:
        own = self.entry.corrections.threshold
        return self.recipe.threshold if own is None else own

    def file_level(self, level: np.ndarray | float) -> np.ndarray:
        return self.micrograph.offset + self.micrograph.step * np.asarray(level)

    @cached_property
    def found_pores(self) -> np.ndarray:
        """The method's mask, before anything is drawn on it or left out."""
        if self.method == "network":
            return self.segmentation.pores
        if self.method == "manual":
            return (self.file_level(np.arange(256)) <= self.manual_threshold)[self.grey]
        return self.grey <= self.rule_levels[self.method]

    @cached_property
    def masks(self) -> tuple[np.ndarray, np.ndarray]:
        """The pores that count, and the area that they are a share of."""
        pores, counted = self.found_pores.astype(np.uint8), np.ones(self.grey.shape, np.uint8)
        if self.recipe.smallest_pore_px > 1:
            _, labels, stats, _ = cv2.connectedComponentsWithStats(pores)
            pores &= (stats[:, cv2.CC_STAT_AREA] >= self.recipe.smallest_pore_px)[labels]
        if self.recipe.basis == "paste":
            counted[self.segmentation.aggregate] = 0
        top, _, left, _ = self.crop
        for region in self.entry.corrections.regions:
            corners = np.array(list(zip(region.x, region.y, strict=False))) - (left, top)
            canvas = counted if region.kind == "exclude" else pores
            cv2.fillPoly(
                canvas, [np.rint(corners.clip(-3e4, 3e4)).astype(np.int32)], int(region.kind == "pore")
            )
        if not counted.any():
            raise InputError("All of this image is left out, so nothing remains to measure.")
        return (pores & counted).view(bool), counted.view(bool)
