"""The two networks that read a page. Needs the `train` extra."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cogdraw.page.detector.network import Residual, doubled, layer
from cogdraw.page.regions.vocabulary import KINDS, MAKERS


class Finder(nn.Module):
    """From a glance at the page, for each cell: the logit that a drawing has its middle there, the logarithms
    of the distances to its left, top, right and bottom in cells, and the logits of the kinds."""

    def __init__(self) -> None:
        super().__init__()
        self.down8 = nn.Sequential(layer(1, 16, 8, 4), layer(16, 32, stride=2))
        self.down16 = nn.Sequential(layer(32, 48, stride=2), layer(48, 48))
        self.down32 = nn.Sequential(layer(48, 64, stride=2), Residual(64))
        self.down64 = nn.Sequential(layer(64, 64, stride=2), Residual(64))
        self.up32 = layer(64, 64)
        self.from32, self.up16 = layer(64, 48, 1), layer(48, 48)
        self.from16, self.up8 = layer(48, 32, 1), layer(32, 32)
        self.maps = nn.Conv2d(32, 5 + len(KINDS), 1)
        with torch.no_grad():  # Nearly every cell is empty.
            self.get_parameter("maps.bias")[:5] = torch.tensor([-4, 1.5, 1.5, 1.5, 1.5])

    def forward(self, views: Tensor) -> Tensor:
        at8 = self.down8(views)
        at16 = self.down16(at8)
        at32 = self.down32(at16)
        at32 = self.up32(at32 + doubled(self.down64(at32)))
        at16 = self.up16(at16 + doubled(self.from32(at32)))
        maps: Tensor = self.maps(self.up8(at8 + doubled(self.from16(at16))))
        return maps


class Namer(nn.Module):
    """From a close look at one thing, logits: that each cell's ink is its own; and of its kind, its maker
    and that it is crossed out."""

    def __init__(self) -> None:
        super().__init__()
        self.down4 = layer(1, 32, 8, 4)
        self.down8 = nn.Sequential(layer(32, 48, stride=2), Residual(48))
        self.down16 = nn.Sequential(layer(48, 80, stride=2), Residual(80))
        self.down32 = nn.Sequential(layer(80, 112, stride=2), Residual(112))
        self.from32, self.from16 = layer(112, 80, 1), layer(80, 48)
        self.from8, self.from4 = layer(48, 16), layer(32, 16, 1)
        self.maps = nn.Conv2d(16, 1, 3, padding=1)
        self.whole = nn.Linear(112, len(KINDS) + len(MAKERS) + 1)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        at4 = self.down4(views)
        at8 = self.down8(at4)
        at16 = self.down16(at8)
        at32 = self.down32(at16)
        at8 = at8 + doubled(self.from16(at16 + doubled(self.from32(at32))))
        own = self.maps(functional.relu(self.from4(at4) + doubled(self.from8(at8))))
        return own, self.whole(at32.mean((2, 3)))
