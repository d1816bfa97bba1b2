"""The deep RankNet in PyTorch, as one would write it there."""

import json
import sys
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


def network(widths: Sequence[int]) -> nn.Sequential:
    """No layer has a bias: batch norm takes away a hidden layer's, and the output's cancels in a pair."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [
            nn.Linear(inputs, outputs, bias=False),
            nn.BatchNorm1d(outputs),
            nn.Dropout(0.5),
            nn.LeakyReLU(0.2),
        ]
    return nn.Sequential(*layers, nn.Linear(widths[-1], 1, bias=False))


def step(model: nn.Module, optimiser: torch.optim.Optimizer, rows: Tensor) -> None:
    """`rows` holds the better of each pair, then the worse."""
    better, worse = model(rows).chunk(2)
    loss = nn.functional.binary_cross_entropy_with_logits(better - worse, torch.ones_like(better))
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()


def main() -> None:
    """Trains as shared/rank/examples/deep.rs does, with the vectors on the device and the fused Adam."""
    request = json.load(sys.stdin)
    device = "cuda" if request["gpu"] else "cpu"
    vectors, grades = (torch.tensor(request[name], device=device) for name in ("vectors", "grades"))
    sides = [(grades == grade).nonzero().flatten() for grade in (1, 0)]
    model = network([vectors.shape[1], 512, 256]).to(device)
    optimiser = torch.optim.Adam(model.parameters(), lr=request["rate"], fused=True)
    for number in range(1, request["epochs"] + 1):
        pairs = torch.stack([side[torch.randint(len(side), (request["pairs"],))] for side in sides])
        for batch in torch.split(pairs, request["batch"], dim=1):
            step(model, optimiser, vectors[batch.flatten()])
        if request["gpu"]:
            torch.cuda.synchronize()
        print(json.dumps({"number": number}), flush=True)


if __name__ == "__main__":
    main()
