"""What a microscope and its operator do to a scene."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from core.sem.simulation.scenes import RESIN_STEP, STEPS_PER_UNIT, Scene, scene

_REACH = 7


@dataclass(frozen=True, eq=False)
class Simulated:
    """An 8-bit micrograph and its truth. `phases` holds a `Phase` for each pixel."""

    grey: np.ndarray
    pores: np.ndarray
    aggregate: np.ndarray
    phases: np.ndarray
    kind: str

    @property
    def porosity(self) -> float:
        return float(self.pores.mean())


def simulate(seed: int, **choices: Any) -> Simulated:
    """An 8-bit micrograph and its true masks. `choices` are those of `scene`."""
    return photographed(scene(seed, **choices), seed)


def photographed(section: Scene, seed: int) -> Simulated:
    """`section` under a microscope whose settings are drawn from `seed`."""
    brightness, zoom = torch.from_numpy(section.brightness)[None, None], torch.tensor([section.zoom])
    grey = photograph(brightness, zoom, torch.Generator().manual_seed(seed))
    return Simulated(
        grey[0, 0].to(torch.uint8).numpy(), section.pores, section.aggregate, section.phases, section.kind
    )


def photograph(brightness: torch.Tensor, zoom: torch.Tensor, generator: torch.Generator) -> torch.Tensor:
    """Grey levels from 0 to 255 for scenes of shape (batch, 1, rows, columns)."""
    batch, _, rows, columns = brightness.shape
    options: dict[str, Any] = {"generator": generator, "device": brightness.device}

    def between(low: float, high: float) -> torch.Tensor:
        return low + (high - low) * torch.rand(batch, 1, 1, 1, **options)

    def spread(low: float, high: float) -> torch.Tensor:
        return low * (high / low) ** between(0, 1)

    def sometimes(probability: float) -> torch.Tensor:
        return (between(0, 1) < probability).float()

    sharp = (brightness.float() - RESIN_STEP) / STEPS_PER_UNIT
    focus = spread(0.3, 1.3) * zoom.view(-1, 1, 1, 1).clamp(0.8) ** 0.6
    image = gaussian(sharp, focus * spread(0.85, 1.2), focus)
    halo = gaussian(image, 1 + 2 * focus)
    # Electrons that spread under the surface soften edges; sharpening filters do the opposite.
    image = image + (sometimes(0.5) * between(0, 0.3) - sometimes(0.2) * between(0, 0.7)) * (halo - image)
    rims = (image.clamp(max=1) - halo.clamp(max=1)).clamp(min=0)
    image = image + sometimes(0.35) * between(0, 2.2) * rims
    shading = functional.interpolate(torch.randn(batch, 1, 3, 3, **options), (rows, columns), mode="bicubic")
    image = (image + 0.4) * (1 + sometimes(0.6) * between(0, 0.05) * shading) - 0.4

    grain = 0.2 + sometimes(0.4) * between(0.2, 1.0)
    noise = gaussian(torch.randn(image.shape, **options), grain + sometimes(0.2) * between(0, 1), grain)
    noise = noise / noise.std((2, 3), keepdim=True)
    noise = noise * (1 + between(0, 0.5) * (image.clamp(0, 2.5) - 1)) / (0.8 + grain)
    noise = noise + sometimes(0.2) * between(0, 0.3) * torch.randn(batch, 1, rows, 1, **options)
    image = image + sometimes(0.96) * (0.005 + 0.3 * between(0, 1) ** 2) * noise

    # Operators set the range by eye: pores may clip to black, and clinker to white.
    black = between(-0.7, 0.25)
    brightest = halo[..., ::8, ::8].amax((2, 3), keepdim=True)
    white = (brightest * between(0.75, 1.5)).clamp(min=1.25)
    image = ((image - black) / (white - black)).clamp(0, 1) ** spread(0.72, 1.4)
    gain = 1 - sometimes(0.4) * between(0, 0.7)
    return (255 * (gain * image + (1 - gain) * between(0, 1))).round()


def gaussian(images: torch.Tensor, across: torch.Tensor, down: torch.Tensor | None = None) -> torch.Tensor:
    """Blur each one-channel image by a width of its own."""
    offsets = torch.arange(-_REACH, _REACH + 1, device=images.device)
    stacked = functional.pad(images.transpose(0, 1), (_REACH,) * 4, mode="reflect")
    for sigma, shape in ((across, (1, -1)), (across if down is None else down, (-1, 1))):
        kernel = torch.softmax(-0.5 * (offsets / sigma.view(-1, 1)) ** 2, dim=1)
        stacked = functional.conv2d(stacked, kernel.view(len(kernel), 1, *shape), groups=len(kernel))
    return stacked.transpose(0, 1)
