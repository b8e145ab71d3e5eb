"""Networks against JAX's compiled loop and scikit-learn, all in float64. JAX comes with the `bench` extra."""

import warnings
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from perceptron_gui import train
from tests.benchmarks.launching import python
from tests.benchmarks.measuring import Row, ms, race

RATE = 0.05
# Rows, layers, batch, epochs, and how many times JAX's speed is the aim.
WORK = [(500, (2, 8, 8, 1), 10, 200, 1.5), (20_000, (20, 32, 1), 32, 10, 1), (5_000, (784, 64, 1), 64, 30, 1)]
PICTURES = [(10_000, (784, 30, 10), 10, 30, 2), (10_000, (784, 64, 10), 64, 30, 1.2)]


def measurements(rows, layers):
    X = np.random.default_rng(0).normal(size=(rows, layers[0]))
    return X, (X[:, 0] * X[:, 1] > 0).astype(int)


def pictures(rows, layers):
    """81% zeros, as in MNIST. They are scattered evenly, which is harder than its blank margins."""
    random = np.random.default_rng(0)
    X = random.random((rows, layers[0])) * (random.random((rows, layers[0])) < 0.19)
    return X, X[:, : layers[-1]].argmax(axis=1)


def with_jax(X, y, layers, batch, epochs):
    """A function that trains in whole batches, in a new order each epoch, and returns the loss."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    random = np.random.default_rng(0)
    start = [(random.uniform(-1, 1, (a, b)) * np.sqrt(6 / (a + b)), np.zeros(b)) for a, b in pairwise(layers)]

    def loss(weights, X, y):
        for W, b in weights[:-1]:
            X = jnp.tanh(X @ W + b)
        a = X @ weights[-1][0] + weights[-1][1]
        if layers[-1] > 1:
            return -jnp.mean(jnp.take_along_axis(jax.nn.log_softmax(a), y[:, None], axis=1))
        return jnp.mean(jnp.logaddexp(0, a[:, 0]) - y * a[:, 0])

    @jax.jit
    def descend(weights, X, y, batches):
        def step(weights, rows):
            return jax.tree.map(lambda w, g: w - RATE * g, weights, jax.grad(loss)(weights, X[rows], y[rows])), None

        return loss(jax.lax.scan(step, weights, batches)[0], X, y)

    X, y, whole = jnp.asarray(X), jnp.asarray(y), len(X) // batch * batch

    def run():
        batches = np.concatenate([random.permutation(len(X))[:whole] for _ in range(epochs)]).reshape(-1, batch)
        return float(descend(start, X, y, batches))

    return run


def with_scikit_learn(X, y, layers, batch, epochs):
    settings = {"solver": "sgd", "momentum": 0, "alpha": 0, "learning_rate_init": RATE, "n_iter_no_change": epochs}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        MLPClassifier(layers[1:-1], "tanh", batch_size=batch, max_iter=epochs, **settings).fit(X, y)


_FIRST_NETWORK = """
import time
import numpy as np
from perceptron_gui import train
from perceptron_gui.core.jit.loops import Loop

Loop.__call__ = Loop.compiled
X = np.random.default_rng(0).normal(size=(2000, 100))
began = time.process_time()
train(X, X[:, 0] > 0, hidden=(64, 64), epochs=1)
print(time.process_time() - began)
"""


def compiling():
    """In processor time, with the loading of Numba."""
    seconds = min(float(python(_FIRST_NETWORK, cold=True)) for _ in range(3))
    yield Row("Compiling for a first network, empty cache", f"{seconds:.1f} s", "10 s", seconds <= 10)


def networks():
    yield from compiling()
    for rows, layers, batch, epochs, aim in WORK + PICTURES:
        make = pictures if layers[-1] > 1 else measurements
        X, y = make(rows, layers)
        settings = {"optimizer": "plain", "lr": RATE, "tol": 0, "scale": False}
        ours = partial(train, X, y, hidden=layers[1:-1], batch_size=batch, epochs=epochs, **settings)
        work = X, y, layers, batch, epochs
        us, jax, scikit = race(ours, with_jax(*work), partial(with_scikit_learn, *work), rounds=4)
        measured = f"{jax / us:.1f}x JAX ({ms(us)} against {ms(jax)}), {scikit / us:.1f}x scikit-learn"
        what = f"Network {'-'.join(map(str, layers))}, {rows:,} {'pictures' if make is pictures else 'rows'}"
        yield Row(what, measured, f"{aim}x JAX", jax >= aim * us)
