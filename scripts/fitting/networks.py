"""What both networks share: dense layers as the product runs them, and the loop that fits them."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from posecls.classification.fitted import Weights


class Layers(nn.ModuleList):
    """The twin of `run_layers`."""

    def __init__(self, *widths: int, dropout: float = 0.0) -> None:
        super().__init__(nn.Linear(*pair) for pair in pairwise(widths))
        self.dropout = dropout

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        for number, layer in enumerate(self):
            values = layer(nn.functional.dropout(values.relu(), self.dropout, self.training) if number else values)
        return values


def tensor(values: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.ascontiguousarray(values, np.float32))


def minimise(network: nn.Module, loss: Callable[[], torch.Tensor], steps: int, rate: float, decay: float) -> Weights:
    """Fit the network to random batches, and return its weights as they are stored."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return {name: value.half().float().numpy() for name, value in network.state_dict().items()}
