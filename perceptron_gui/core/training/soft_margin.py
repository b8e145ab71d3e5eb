"""The exact soft-margin line, by a primal-dual interior-point method.

The problem is to minimise Σ l2 θ²/2 + Σ c max(0, r − a·θ) over rows a. A point is the row y (1, x) with r = 1.
Since |w| = max(0, w) + max(0, −w), an L1 penalty is two more rows for each weight, with r = 0.
"""

import numpy as np

from perceptron_gui.core.support import Floats, Progress

_MOST_STEPS = 200


def soft_margin(
    X: Floats, signs: Floats, shares: Floats, l2: Floats, l1: Floats, bias: bool, progress: Progress
) -> Floats | None:
    """The bias and weights, or None if the method did not close the gap to its lower bound.

    `shares` weighs each row's hinge, and each weight has its own `l2` and `l1`.
    """
    axes = np.eye(1 + X.shape[1])[1:]
    A = np.vstack([signs[:, None] * np.column_stack([np.full(len(X), float(bias)), X]), axes, -axes])
    c, r = np.concatenate([shares, l1, l1]), np.concatenate([np.ones(len(X)), np.zeros(2 * len(l1))])
    with np.errstate(all="ignore"):
        theta = _minimise(A[c > 0], r[c > 0], c[c > 0], np.concatenate([[0.0], np.minimum(l2, 1e100)]), progress)
    if theta is not None:
        theta[1:][(l1 > 0) & (np.abs(theta[1:]) < 1e-8)] = 0.0  # the method only approaches a corner
    return theta


def _minimise(A: Floats, r: Floats, c: Floats, l2: Floats, progress: Progress) -> Floats | None:
    # Each row has a hinge ξ ≥ 0 and a surplus s ≥ 0, with a·θ + ξ − s = r, and their multipliers β = c − α and α.
    theta, alpha, beta, hinge, surplus = np.zeros(A.shape[1]), c / 2, c / 2, r + 1, np.ones(len(r))
    length, best = 0.0, None
    for done in range(_MOST_STEPS):
        progress(min(done / 40, 1.0))
        gap, imbalance = alpha @ surplus + beta @ hinge, np.abs(A.T @ alpha - l2 * theta).max()
        if gap < 1e-8 and imbalance < 1e-7:
            best = theta
        if not gap > 1e-13:
            break
        goal = (0.1 if length > 0.7 else 0.4) * gap / (2 * len(r))  # for each product α s and β ξ
        stiffness = 1 / (hinge / beta + surplus / alpha)
        shortfall = r - A @ theta - goal / beta + goal / alpha
        hessian = (A.T * stiffness) @ A + np.diag(l2)
        hessian += np.diag(1e-14 * np.diag(hessian) + 1e-30)  # repeated or empty columns would make it singular
        try:
            move = np.linalg.solve(hessian, A.T @ (alpha + stiffness * shortfall) - l2 * theta)
        except np.linalg.LinAlgError:
            break
        by_alpha = stiffness * (shortfall - A @ move)
        by_hinge, by_surplus = (goal + hinge * by_alpha) / beta - hinge, (goal - surplus * by_alpha) / alpha - surplus
        now, changes = (alpha, beta, hinge, surplus), (by_alpha, -by_alpha, by_hinge, by_surplus)
        fastest_fall = max(float((-change / value).max()) for value, change in zip(now, changes, strict=True))
        length = 0.99 / max(fastest_fall, 0.99)  # so that all four stay positive
        theta = theta + length * move
        alpha, beta, hinge, surplus = (value + length * change for value, change in zip(now, changes, strict=True))
    return best
