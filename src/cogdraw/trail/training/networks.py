"""The two networks. Both are small enough to train on one core in minutes."""

from torch import Tensor, nn
from torch.nn import functional

from cogdraw.trail.order import COUNT
from cogdraw.trail.reading.views import LABEL_SIDE_PX


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def label_network() -> nn.Module:
    """From one circle to the log odds of each label, and of none."""
    return nn.Sequential(
        _layer(1, 16, 2, 5),
        _layer(16, 24),
        _layer(24, 48, 2),
        _layer(48, 48),
        _layer(48, 64, 2),
        nn.Flatten(),
        nn.Linear(64 * (LABEL_SIDE_PX // 8) ** 2, 64),
        nn.ReLU(),
        nn.Linear(64, COUNT + 1),
    )


class LineNetwork(nn.Module):
    """From the ink and the discs to the log odds, at each pixel, of the middle of the person's line."""

    def __init__(self) -> None:
        super().__init__()
        self.half_size = _layer(2, 16, 2, 5)
        self.quarter_size = nn.Sequential(_layer(16, 24, 2), _layer(24, 24))
        self.eighth_size = nn.Sequential(_layer(24, 32, 2), _layer(32, 32), _layer(32, 24))
        self.back_to_quarter = _layer(24, 16)
        self.back_to_half = _layer(16, 16)
        self.pixels = nn.Sequential(nn.Conv2d(16, 4, 1), nn.PixelShuffle(2))

    def forward(self, view: Tensor) -> Tensor:
        half = self.half_size(view)
        quarter = self.quarter_size(half)
        quarter = self.back_to_quarter(
            quarter + functional.interpolate(self.eighth_size(quarter), scale_factor=2)
        )
        odds: Tensor = self.pixels(self.back_to_half(half + functional.interpolate(quarter, scale_factor=2)))
        return odds
