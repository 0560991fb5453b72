"""Grey levels measured on the whole image, so that a tile inside one grain still knows what is dark.

Everything that the networks see is unchanged by the microscope's gain and offset.
"""

import numpy as np
import torch
from torch.nn import functional

FRACTIONS = (0.0005, 0.002, 0.005, 0.01, 0.02, 0.035, *np.arange(1, 20) / 20, 0.98, 0.995, 0.9995)
_DARK, _MIDDLE, _BRIGHT = (FRACTIONS.index(fraction) for fraction in (0.002, 0.5, 0.995))
_MOST_SAMPLES = 1000**2


def as_batch(grey: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.array(grey, dtype=np.float32))[None, None]


def quantiles(images: torch.Tensor) -> torch.Tensor:
    """Grey levels at `FRACTIONS` for images of shape (batch, 1, rows, columns), with noise averaged down."""
    stride = max(2, round((images[0].numel() / _MOST_SAMPLES) ** 0.5))
    pooled = functional.avg_pool2d(images, 2, stride).flatten(1)
    # numpy sorts ten times faster than torch on a processor.
    ordered = pooled.sort().values if pooled.is_cuda else torch.from_numpy(np.sort(pooled.numpy()))
    levels = torch.stack([ordered[:, round(fraction * (ordered.shape[1] - 1))] for fraction in FRACTIONS], 1)
    # A flat solid with a few pores would otherwise have no range at all.
    least = 0.02 * (ordered[:, -1:] - ordered[:, :1]) + 1e-3
    return torch.cat([levels, torch.maximum((levels[:, _BRIGHT] - levels[:, _DARK])[:, None], least)], dim=1)


def channels(images: torch.Tensor, levels: torch.Tensor) -> torch.Tensor:
    """Three views of each pixel: against the median, against the darkest, and between those two."""
    dark, middle, span = (levels[:, index].view(-1, 1, 1, 1) for index in (_DARK, _MIDDLE, -1))
    to_middle = middle - dark + 0.05 * span
    zeros = torch.cat([middle, dark + span / 2, dark + to_middle / 2], dim=1)
    gains = torch.cat([4 / span, 4 / span, 2 / to_middle], dim=1)
    return (images - zeros).mul_(gains).clamp_(-5, 5)  # in place, since fresh memory costs more than the sums


def histogram_shape(levels: torch.Tensor) -> torch.Tensor:
    return (4 * (levels[:, :-1] - levels[:, _MIDDLE, None]) / levels[:, -1:]).clamp(-5, 5)


def standard_grey(grey: np.ndarray, levels: torch.Tensor) -> np.ndarray:
    """An 8-bit image stretched so that its dark and bright levels fall at 16 and 240."""
    dark, span = float(levels[0, _DARK]), float(levels[0, -1])
    return np.clip(np.rint(16 + 224 * (np.arange(256) - dark) / span), 0, 255).astype(np.uint8)[grey]
