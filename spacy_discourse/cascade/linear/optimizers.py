"""Weight updates: the averaged perceptron's, and AdaGrad's for MaxEnt."""

import numpy as np

from .arrays import Array


class Averaged:
    """Steps against the gradient, and knows the mean of the weights over all steps.

    The mean is lazy: a change at step t is missing from the t steps before it, so keeping the sum
    of t * change is enough, and a step touches only the rows that it changes.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self.weights = np.zeros((rows, columns), dtype=np.float32)
        self._missed = np.zeros((rows, columns), dtype=np.float32)
        self._steps = 0

    def step(self, rows: Array, gradient: Array) -> None:
        """`rows` has no repeats; `gradient` is (rows, columns)."""
        self.weights[rows] -= gradient
        self._missed[rows] -= self._steps * gradient
        self._steps += 1

    def average(self) -> Array:
        return self.weights - self._missed / max(self._steps, 1)


class AdaGrad(Averaged):
    """Each weight's steps shrink with the gradients that it has seen (Duchi et al. 2011)."""

    def __init__(self, rows: int, columns: int, rate: float, damping: float) -> None:
        super().__init__(rows, columns)
        self._rate = np.float32(rate)
        # Starting above zero keeps a feature seen once from taking a full-size step.
        self._squares = np.full((rows, columns), damping, dtype=np.float32)

    def step(self, rows: Array, gradient: Array) -> None:
        squares = self._squares.take(rows, axis=0) + gradient * gradient
        self._squares[rows] = squares
        super().step(rows, self._rate * gradient / np.sqrt(squares))
