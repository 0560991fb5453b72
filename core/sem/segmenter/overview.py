"""A first reading of a whole image from its survey, which tells the U-Net what kind of section it is looking at."""

from typing import NamedTuple

import torch
from torch import nn

from core.sem import survey

WIDTH = 64
KINDS = 5
_HIDDEN = 256
_POROSITY_UNIT = 0.1  # brings the porosity to the size of the other outputs


class Estimate(NamedTuple):
    """`error` is the expected size of the error in `porosity`. `threshold` and `kind` serve only to train it."""

    porosity: torch.Tensor
    error: torch.Tensor
    threshold: torch.Tensor
    kind: torch.Tensor


class Overview(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.widen = nn.Linear(survey.LENGTH, _HIDDEN)
        self.mix = nn.Sequential(
            nn.GELU(), nn.Linear(_HIDDEN, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, _HIDDEN)
        )
        self.narrow = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN, WIDTH), nn.LayerNorm(WIDTH))
        self.head = nn.Linear(WIDTH, 3 + KINDS)

    def forward(self, statistics: torch.Tensor) -> torch.Tensor:
        wide = self.widen(statistics)
        return self.narrow(wide + self.mix(wide))

    def estimate(self, statistics: torch.Tensor) -> Estimate:
        read = self.head(self(statistics))
        return Estimate(
            _POROSITY_UNIT * read[:, 0], _POROSITY_UNIT * read[:, 1].exp(), read[:, 2], read[:, 3:]
        )
