"""ResNet-18 with pooled layers 3 and 4: adapted by SimCLR, then taught porosity."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from core.errors import InputError
from core.jobs import Progress, silent
from core.learning.training import History, Schedule, half_precision, train
from core.sem import levels
from core.sem.crops import Crops, Draw, checked
from core.sem.hybrid.resnet import ResNet18
from core.sem.simulation.microscope import gaussian

BACKBONE = "resnet18.a1_in1k"
LAYER_WIDTHS = (256, 512)
CELL = 32  # pixels under one cell of layer 4
REACH = 224  # no cell depends on a pixel farther away than this
_SHIFTED = [64, 64, 128]
_TEMPERATURE = 0.2


def _imagenet_weights() -> dict[str, torch.Tensor]:
    import timm

    try:
        return timm.create_model(BACKBONE, pretrained=True, num_classes=0).state_dict()
    except OSError as error:
        raise InputError(f"The ImageNet weights {BACKBONE} could not be downloaded.") from error


class Encoder(nn.Module):
    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.resnet = ResNet18()
        if pretrained:
            self.resnet.load_state_dict(_imagenet_weights())
        # The whole image's histogram shifts the first three layers, which tells a tile what is dark.
        self.context = nn.Sequential(
            nn.Linear(len(levels.FRACTIONS), 64), nn.GELU(), nn.Linear(64, sum(_SHIFTED))
        )
        for parameter in self.context[-1].parameters():
            nn.init.zeros_(parameter)
        # Linear, so that the porosity of an image is linear in its pooled features.
        self.probes = nn.ModuleList(nn.Conv2d(width, 1, 1) for width in LAYER_WIDTHS)

    def maps(self, grey: torch.Tensor, quantiles: torch.Tensor) -> list[torch.Tensor]:
        net = self.resnet
        shifts = self.context(levels.histogram_shape(quantiles))[..., None, None].split(_SHIFTED, dim=1)
        seen = levels.channels(grey, quantiles).contiguous(memory_format=torch.channels_last)
        first = net.layer1(net.stem(seen) + shifts[0])
        third = net.layer3(net.layer2(first + shifts[1]) + shifts[2])
        return [third, net.layer4(third)]

    def forward(self, grey: torch.Tensor, quantiles: torch.Tensor) -> torch.Tensor:
        return torch.cat([layer.float().mean((2, 3)) for layer in self.maps(grey, quantiles)], dim=1)


def adapt_by_simclr(
    encoder: Encoder, draw: Draw, schedule: Schedule, crops: tuple[int, int], progress: Progress = silent
) -> History:
    """Two views of a crop, rotated, blurred and changed in contrast, should lie closer than any others."""
    device = next(encoder.parameters()).device
    projection = nn.Sequential(nn.Linear(sum(LAYER_WIDTHS), 256), nn.ReLU(), nn.Linear(256, 64)).to(device)

    def view(batch: Crops) -> torch.Tensor:
        blur, contrast = torch.rand(2, len(batch.grey), 1, 1, 1, device=device)
        grey = gaussian(batch.grey.rot90(int(torch.randint(4, ())), (2, 3)), 0.1 + blur)
        middle = grey.mean((2, 3), keepdim=True)
        return middle + (grey - middle) * (0.8 + 0.4 * contrast)

    def loss_at(step: int) -> torch.Tensor:
        batch = draw(step, *crops)
        with half_precision(device):
            points = projection(
                encoder(torch.cat([view(batch), view(batch)]), batch.whole.quantiles.repeat(2, 1))
            )
        points = functional.normalize(points.float())
        others = points @ points.T / _TEMPERATURE - 1e4 * torch.eye(len(points), device=device)
        return functional.cross_entropy(
            others, torch.arange(len(points), device=device).roll(len(batch.grey))
        )

    return train(nn.ModuleList([encoder, projection]), loss_at, schedule, progress=progress)


def teach_porosity(
    encoder: Encoder,
    draw: Draw,
    schedule: Schedule,
    crops: Sequence[tuple[int, int]],
    validation: Draw | None = None,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> History:
    """Each cell of both layers learns the pore fraction under it, and their mean that of the crop.

    `crops` holds the number and side of the crops in a batch; the steps take its entries in turn.
    """

    def errors(batch: Crops) -> tuple[torch.Tensor, torch.Tensor]:
        with half_precision(batch.grey.device):
            maps = encoder.maps(batch.grey, batch.whole.quantiles)
        cells = [
            0.1 * probe(layer.float()) - functional.avg_pool2d(batch.masks[:, :1], stride)
            for probe, layer, stride in zip(encoder.probes, maps, (CELL // 2, CELL), strict=True)
        ]
        by_cell = torch.stack([error.abs().mean() for error in cells]).mean()
        by_crop = torch.stack([error.mean((1, 2, 3)) for error in cells]).mean(0)
        return by_cell, (by_crop.abs() + 6 * by_crop**2).mean()

    def loss_at(step: int) -> torch.Tensor:
        return torch.stack(errors(draw(step, *crops[step % len(crops)]))).sum()

    def validate() -> dict[str, float]:
        assert validation
        return {
            "loss": torch.stack([errors(batch)[1] for batch in checked(validation, crops, schedule.steps)])
            .mean()
            .item()
        }

    return train(encoder, loss_at, schedule, validate if validation else None, checkpoint, progress)
