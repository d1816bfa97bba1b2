"""Records three steps of PyTorch on a small deep RankNet, for the unit tests to compare with.

PYTHONPATH=tests python -m bench.deep_fixture > shared/rank/src/deep/pytorch.json
"""

import json
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from bench.deep_peer import network, step

WIDTHS = (5, 6, 4)
VECTORS, MASKS, PAIRS, STEPS, RATE = 10, 12, 6, 3, 0.01


class ChosenDropout(nn.Module):
    """Dropout whose masks are rows of a stock, so that both sides can use the same."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.stock = nn.functional.dropout(torch.ones(MASKS, width), 0.5)
        self.chosen = torch.arange(0)

    def forward(self, rows: Tensor) -> Tensor:
        return rows * self.stock[self.chosen] if self.training else rows


def flat(tensors: Iterable[Tensor | None]) -> list[list[float]]:
    """PyTorch keeps a row for each output, and Shortlist one for each input."""
    return [tensor.t().flatten().tolist() for tensor in tensors if tensor is not None]


def main() -> None:
    torch.manual_seed(0)
    model = network(WIDTHS)
    dropouts = [ChosenDropout(width) for width in WIDTHS[1:]]
    model[2], model[6] = dropouts
    first, second, output = (layer.weight for layer in model if isinstance(layer, nn.Linear))
    vectors = torch.randn(VECTORS, WIDTHS[0])
    start = {
        "vectors": vectors.tolist(),
        "masks": [dropout.stock.tolist() for dropout in dropouts],
        "weights": [first.t().tolist(), second.t().tolist(), output.tolist()],
        "rate": RATE,
    }
    optimiser = torch.optim.Adam(model.parameters(), lr=RATE)
    steps = []
    for _ in range(STEPS):
        rows = torch.randint(VECTORS, (2 * PAIRS,))
        for dropout in dropouts:
            dropout.chosen = torch.randint(MASKS, (2 * PAIRS,))
        step(model, optimiser, vectors[rows])
        steps.append(
            {
                "vectors": rows.tolist(),
                "masks": [dropout.chosen.tolist() for dropout in dropouts],
                "gradients": flat(part.grad for part in model.parameters()),
                "after": flat(model.parameters()),
            }
        )
    fixture = json.dumps({**start, "steps": steps, "scores": model.eval()(vectors).flatten().tolist()})
    print(json.dumps(json.loads(fixture, parse_float=lambda text: round(float(text), 8))))


if __name__ == "__main__":
    main()
