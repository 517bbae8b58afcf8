"""The detector's network: a small U-shaped convolutional net. Needs the `train` extra."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cogdraw.page.detector.vocabulary import Vocabulary


def layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(layer(width, width), layer(width, width)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.body(features))


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class CloseReader(nn.Module):
    """From small views (N, 1, side, side), each of one mark, to the logits of what the mark is."""

    def __init__(self, side_px: int, classes: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            layer(1, 32, 4, 2),
            layer(32, 32),
            layer(32, 64, stride=2),
            Residual(64),
            layer(64, 96, stride=2),
            Residual(96),
            layer(96, 128, stride=2),
            nn.Conv2d(128, 256, side_px // 16, bias=False),
            nn.BatchNorm2d(256),
            nn.ReLU(inplace=True),
        )
        self.traits = nn.Conv2d(256, classes, 1)

    def forward(self, views: Tensor) -> Tensor:
        logits: Tensor = self.traits(self.body(views))
        return logits[:, :, 0, 0]


class Network(nn.Module):
    """From views (N, 1, side, side) to logits: maps, traits at every place, and traits of the whole.

    Only plain convolutions with widths in multiples of 16: CPUs run those near their peak, and
    depthwise ones at a fraction of it. Most of the work is done at stride 8, a numeral's scale.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.down4 = nn.Sequential(layer(1, 32, 8, 4), layer(32, 32))
        self.down8 = nn.Sequential(layer(32, 64, stride=2), Residual(64), Residual(64))
        self.down16 = nn.Sequential(layer(64, 96, stride=2), Residual(96))
        self.down32 = nn.Sequential(layer(96, 112, stride=2), Residual(112))
        self.from32, self.up16 = layer(112, 96, 1), layer(96, 96)
        self.from16, self.up8 = layer(96, 64, 1), nn.Sequential(Residual(64), layer(64, 96))
        self.from8, self.up4 = layer(96, 32, 1), layer(32, 32)
        self.maps = nn.Conv2d(32, len(vocabulary.maps), 1)
        self.reading = layer(96, 160, 1)
        self.traits = nn.Conv2d(160, sum(trait.size for trait in vocabulary.point_traits), 1)
        self.whole = nn.Linear(112, sum(trait.size for trait in vocabulary.view_traits))
        with torch.no_grad():  # Nearly every cell is empty.
            self.get_parameter("maps.bias").fill_(-4)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        at4 = self.down4(views)
        at8 = self.down8(at4)
        at16 = self.down16(at8)
        at32 = self.down32(at16)
        at16 = self.up16(at16 + doubled(self.from32(at32)))
        at8 = self.up8(at8 + doubled(self.from16(at16)))
        at4 = self.up4(at4 + doubled(self.from8(at8)))
        return self.maps(at4), self.traits(self.reading(at8)), self.whole(at32.mean((2, 3)))
