"""Linear classifiers over sparse features, trained side by side. The same rows always give the same weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
_PASSES = 5


class Row(NamedTuple):
    columns: NDArray[np.intp]
    values: Matrix


def trained(rows: Sequence[Row], costs: Matrix, width: int, prior: float) -> Matrix:
    """Support vector machines, by coordinate descent on the dual of the squared hinge loss.

    `costs` has a column for each classifier. Its sign is the row's class, and 0 leaves the row out. `prior` is added to
    each score.
    """
    weights, duals, signs = np.zeros((width, costs.shape[1])), np.zeros(costs.shape), np.sign(costs)
    slack = 0.5 / np.maximum(np.abs(costs), 1e-9)
    steps = np.abs(signs) / (slack + np.array([row.values @ row.values for row in rows])[:, None])
    chance = np.random.RandomState(0)  # Its stream is frozen, unlike a Generator's.
    for _ in range(_PASSES):
        for index in chance.permutation(len(rows)):
            (columns, values), dual, sign = rows[index], duals[index], signs[index]
            own = weights.take(columns, axis=0)
            change = np.maximum(-dual, (1 - sign * (values @ own + prior) - slack[index] * dual) * steps[index])
            if change.any():
                dual += change
                weights[columns] = own + values[:, None] * (change * sign)
    return weights
