"""A small U-Net that is told about the whole image at every scale."""

from itertools import pairwise
from typing import Any, cast

import torch
from torch import nn
from torch.nn import functional

from core.sem import levels
from core.sem.segmenter import overview
from core.sem.survey import Survey

STRIDE = 16
REACH = 96  # no output depends on a pixel farther away than this
_WIDTHS = (8, 32, 48, 64, 96)  # little work at full resolution, where a processor is slowest
_CONTEXT = 64
_ADVICE = [_CONTEXT, 3, 2]  # added to the context, to the views of the grey level, and to the logits
_OVERVIEW_GAIN = 0.3  # so that the new advice grows gently in training


class _Layer(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        convolution = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
        super().__init__(convolution, nn.BatchNorm2d(outputs))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        if self.training:
            return super().forward(features).relu_()
        # With fixed statistics the normalisation folds into the weights, which saves a pass over the image.
        convolution, norm = cast(tuple[Any, Any], self)
        gain = norm.weight * torch.rsqrt(norm.running_var + norm.eps)
        weight, bias = convolution.weight * gain.view(-1, 1, 1, 1), norm.bias - gain * norm.running_mean
        return functional.conv2d(features, weight, bias, convolution.stride, padding=1).relu_()


class _Down(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shrink, self.refine = _Layer(inputs, outputs, stride=2), _Layer(outputs, outputs)
        self.modulate = nn.Linear(_CONTEXT, 2 * outputs)

    def forward(self, features: torch.Tensor, context: torch.Tensor) -> torch.Tensor:
        gain, offset = self.modulate(context)[..., None, None].chunk(2, dim=1)
        return self.refine(torch.addcmul(offset, self.shrink(features), 1 + gain))


class _Up(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.grow, self.refine = nn.ConvTranspose2d(inputs, outputs, 2, stride=2), _Layer(outputs, outputs)

    def forward(self, features: torch.Tensor, skipped: torch.Tensor) -> torch.Tensor:
        return self.refine(self.grow(features).add_(skipped).relu_())


class Segmenter(nn.Module):
    """Logits of pore and of aggregate, for images whose sides are multiples of `STRIDE`."""

    def __init__(self) -> None:
        super().__init__()
        self.context = nn.Sequential(
            nn.Linear(len(levels.FRACTIONS), _CONTEXT), nn.GELU(), nn.Linear(_CONTEXT, _CONTEXT), nn.GELU()
        )
        self.stem = _Layer(3, _WIDTHS[0])
        self.downs = nn.ModuleList(_Down(fine, coarse) for fine, coarse in pairwise(_WIDTHS))
        self.bottom = _Layer(_WIDTHS[-1], _WIDTHS[-1])
        self.ups = nn.ModuleList(_Up(coarse, fine) for coarse, fine in pairwise(_WIDTHS[::-1]))
        self.head = nn.Conv2d(_WIDTHS[0], 2, 1)
        self.overview = overview.Overview()
        self.advice = nn.Linear(overview.WIDTH, sum(_ADVICE), bias=False)
        nn.init.zeros_(self.advice.weight)

    def decode(self, grey: torch.Tensor, whole: Survey) -> list[torch.Tensor]:
        """The decoder's feature maps at half and at full resolution, and the logits."""
        with torch.autocast(grey.device.type, enabled=False):  # these few numbers shift every pixel
            # The overview has learnt from far more images than crops could show it, and is left as it is.
            impression = _OVERVIEW_GAIN * self.overview(whole.statistics).detach()
            hint, shift, lean = self.advice(impression).split(_ADVICE, dim=1)
            context = self.context(levels.histogram_shape(whole.quantiles)) + hint
        seen = levels.channels(grey, whole.quantiles).add_(shift[..., None, None])
        features = self.stem(seen.contiguous(memory_format=torch.channels_last))
        skipped = []
        for down in self.downs:
            skipped.append(features)
            features = down(features, context)
        maps = [features + self.bottom(features)]
        for up in self.ups:
            maps.append(up(maps[-1], skipped.pop()))
        return [*maps[-2:], self.head(maps[-1]) + lean[..., None, None]]

    def forward(self, grey: torch.Tensor, whole: Survey) -> torch.Tensor:
        return self.decode(grey, whole)[-1]
