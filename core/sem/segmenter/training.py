"""Train the segmenter, from nothing or onward from the shipped weights."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn import functional

from core.jobs import Progress, silent
from core.learning.training import History, Schedule, half_precision, train
from core.sem.crops import Crops, Draw, checked
from core.sem.segmenter.network import Segmenter

_SPECK_PIXELS = 200  # keeps a speck in a poreless crop from counting as a total miss


def _dice_loss(logits: torch.Tensor, pores: torch.Tensor) -> torch.Tensor:
    """Crop by crop, so that the few voids of a dense paste weigh as much as the many of an open one."""
    found = torch.sigmoid(2 * logits)
    missed = (found - pores).abs().sum((1, 2))
    return (missed / ((found + pores).sum((1, 2)) + _SPECK_PIXELS)).mean()


def _area_loss(logits: torch.Tensor, pores: torch.Tensor) -> torch.Tensor:
    """The likeliest class of each pixel misses the finest pores; this keeps the mask's area true."""
    soft = torch.sigmoid(4 * logits)
    mask = soft + ((logits > 0).float() - soft).detach()  # the mask's own area, with the soft one's slope
    return (mask - pores).mean((1, 2)).abs().mean()


def train_segmenter(
    network: Segmenter,
    draw: Draw,
    schedule: Schedule,
    crops: Sequence[tuple[int, int]],
    validation: Draw | None = None,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> History:
    """`crops` holds the number and side of the crops in a batch; the steps take its entries in turn."""

    def loss_of(batch: Crops) -> torch.Tensor:
        with half_precision(batch.grey.device):
            logits = network(batch.grey, batch.whole)
        pores, aggregate = functional.binary_cross_entropy_with_logits(
            logits, batch.masks, reduction="none"
        ).mean((0, 2, 3))
        area = _area_loss(logits[:, 0], batch.masks[:, 0])
        return pores + 0.25 * aggregate + 1.5 * area + 0.15 * _dice_loss(logits[:, 0], batch.masks[:, 0])

    def validate() -> dict[str, float]:
        assert validation
        batches = checked(validation, crops, schedule.steps)
        return {"loss": torch.stack([loss_of(batch) for batch in batches]).mean().item()}

    return train(
        network,
        lambda step: loss_of(draw(step, *crops[step % len(crops)])),
        schedule,
        validate if validation else None,
        checkpoint,
        progress,
    )
