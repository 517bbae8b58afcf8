"""The detector's network: a small U-shaped convolutional net. Needs the `train` extra."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cogdraw.page.detector.vocabulary import Vocabulary


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(width, width), _layer(width, width)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.body(features))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class Network(nn.Module):
    """From views (N, 1, side, side) to logits: maps, traits at every place, and traits of the whole.

    Only plain convolutions with widths in multiples of 16: CPUs run those near their peak, and
    depthwise ones at a fraction of it. Most of the work is done at stride 8, a numeral's scale.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.down4 = nn.Sequential(_layer(1, 32, 8, 4), _layer(32, 32))
        self.down8 = nn.Sequential(_layer(32, 64, stride=2), _Residual(64), _Residual(64))
        self.down16 = nn.Sequential(_layer(64, 96, stride=2), _Residual(96))
        self.down32 = nn.Sequential(_layer(96, 112, stride=2), _Residual(112))
        self.from32, self.up16 = _layer(112, 96, 1), _layer(96, 96)
        self.from16, self.up8 = _layer(96, 64, 1), nn.Sequential(_Residual(64), _layer(64, 96))
        self.from8, self.up4 = _layer(96, 32, 1), _layer(32, 32)
        self.maps = nn.Conv2d(32, len(vocabulary.maps), 1)
        self.reading = _layer(96, 160, 1)
        self.traits = nn.Conv2d(160, sum(trait.size for trait in vocabulary.point_traits), 1)
        self.whole = nn.Linear(112, sum(trait.size for trait in vocabulary.view_traits))
        with torch.no_grad():  # Nearly every cell is empty.
            self.get_parameter("maps.bias").fill_(-4)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        at4 = self.down4(views)
        at8 = self.down8(at4)
        at16 = self.down16(at8)
        at32 = self.down32(at16)
        at16 = self.up16(at16 + _doubled(self.from32(at32)))
        at8 = self.up8(at8 + _doubled(self.from16(at16)))
        at4 = self.up4(at4 + _doubled(self.from8(at8)))
        return self.maps(at4), self.traits(self.reading(at8)), self.whole(at32.mean((2, 3)))
