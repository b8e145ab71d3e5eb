"""The settings themselves. A new one is a field here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.rules import LOSSES, OPTIMIZERS, VARIANTS
from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.rules.network.activations import ACTIVATIONS
from perceptron_gui.core.settings.spec import Needs, Spec, read
from perceptron_gui.core.support import SettingError, limits, listing, quoted

_MANY_PICTURES, _EPOCHS_OF_PICTURES = 5_000, 30  # with so many, each epoch makes many updates
*_BY_DESCENT, _LAST_BY_DESCENT = (name for name, loss in LOSSES.items() if not loss.learns_from_mistakes)

# When a setting has an effect.
_PERCEPTRON = Needs("the perceptron", lambda s: s.is_perceptron)
_DESCENT = Needs(f"gradient descent ({', '.join(_BY_DESCENT)} or {_LAST_BY_DESCENT})", lambda s: not s.is_perceptron)
_NOT_NEWTON = Needs("the methods other than newton", lambda s: s.method != "newton")
_STEPS = Needs(f"{_DESCENT.words}, without --method newton", lambda s: not s.is_perceptron and s.method != "newton")
_NETWORK = Needs("hidden layers (--hidden)", lambda s: bool(s.hidden))
_SQUARED = Needs("the adaline and linear models", lambda s: (s.model, "sigmoid") in VARIANTS)
_LOGISTIC = Needs("the logistic model", lambda s: (s.model, "one-vs-rest") in VARIANTS)
_MINIBATCH = Needs("the minibatch method", lambda s: s.method == "minibatch")
_NO_KERNEL = Needs("a model without a kernel", lambda s: not s.is_perceptron or s.kernel is None)
_NO_TERMS = Needs("features without --terms", lambda s: s.terms is None)
_PRODUCTS = Needs(
    "scaled features with a degree above 1, a learnt bias, and no kernel or hidden layer",
    lambda s: s.degree > 1 and s.scale and s.learns_bias and not (s.terms or s.hidden) and _NO_KERNEL.holds(s),
)
_POLY = Needs("the poly kernel", lambda s: s.is_perceptron and s.kernel == "poly")
_RBF = Needs("the rbf kernel", lambda s: s.is_perceptron and s.kernel == "rbf")
_SCALED = Needs("scaled features (--scale)", lambda s: bool(s.scale))
_OWN_BIAS = Needs("a model with a bias and no kernel", lambda s: s.bias and _NO_KERNEL.holds(s))
_CLASSES = Needs("classes", lambda s: not s.loss.predicts_quantity)
_VELOCITY = Needs(
    "the momentum and nesterov optimisers",
    lambda s: _STEPS.holds(s) and OPTIMIZERS[s.optimizer or "plain"].takes_momentum,
)

# The choices, each with the window's word for it.
_MODELS = {name: loss.label for name, loss in LOSSES.items()}
_ACTIVATIONS = {name: activation.label for name, activation in ACTIVATIONS.items()}
_OUTPUTS = {name: ACTIVATIONS[name].label for name in ("linear", "sigmoid", "tanh")}
_MULTICLASS = {"softmax": "Softmax", "one-vs-rest": "One vs rest"}
_METHODS = {"sgd": "Stochastic (SGD)", "bgd": "Batch (BGD)", "minibatch": "Mini-batch", "newton": "Newton"}
_CENTRING = {"auto": "Auto", "always": "Always", "never": "Never"}
_KERNELS = {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"}
_KEPT = {"last": "Last weights", "pocket": "Best (pocket)", "average": "Average"}
_SCALINGS = {"standard": "Standard", "min-max": "Min-max", "shared": "Shared"}
_BALANCED = {"balanced": "Balanced"}
_ORDERS = {
    "file": "As listed",
    "shuffle": "Shuffle",
    "shuffle-once": "Shuffle once",
    "random-mistake": "Random mistake",
}
_TIES = {"mistake": "Is a mistake", "positive": "Is positive", "negative": "Is negative"}
_OPTIMIZERS = {name: optimizer.label for name, optimizer in OPTIMIZERS.items()}
_SCHEDULES = {"auto": "Auto", "constant": "Constant", "inverse": "η / t", "inverse-sqrt": "η / √t"}


class _Setting:
    """A field's default, its label, its type or its choices, and the rest of its `Spec`."""

    def __init__(self, default: Any, label: str, takes: type | Mapping[str, str] = str, **spec: Any) -> None:
        self._default = default
        self._spec: dict[str, Any] = spec | {"label": label, "kind" if isinstance(takes, type) else "choices": takes}

    def help(self, text: str) -> Any:
        return field(default=self._default, metadata={"spec": Spec(help=text, **self._spec)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None means "choose for me"; `resolved` makes the choice."""

    model: str = _Setting(None, "Model", _MODELS, unset="auto", restarts=True).help(
        "The learning rule. Default: linear for a quantity; for classes perceptron, or logistic in a network."
    )
    hidden: tuple[int, ...] | None = _Setting(
        None, "Hidden layers", list, low=1, high=limits.HIDDEN_UNITS, unset="none", restarts=True
    ).help(
        "The units in each hidden layer, such as 4,3. The network is trained by backpropagation on the model's loss."
    )
    activation: str = _Setting("tanh", "Activation", _ACTIVATIONS, needs=_NETWORK, restarts=True).help(
        "What each hidden unit does to its score. A step has no gradient, so its weights are set by hand (--epochs 0)."
    )
    output_activation: str = _Setting("linear", "Output", _OUTPUTS, needs=_SQUARED, restarts=True).help(
        "What the output does to its score before the squared loss. Under the sigmoid, classes are 0 and 1."
    )
    multiclass: str = _Setting("softmax", "Many classes", _MULTICLASS, needs=_LOGISTIC, restarts=True).help(
        "With more than two classes: one softmax over them all, or a sigmoid for each class against the rest."
    )
    method: str = _Setting(None, "Method", _METHODS, is_how=True, unset="auto").help(
        "Update after each row (sgd), all rows (bgd) or a batch; or solve with the Hessian of all rows (newton). "
        "Default: sgd for the perceptron, minibatch for a network, else bgd."
    )
    batch_size: int = _Setting(32, "Batch size", int, low=1, high=1e9, needs=_MINIBATCH, is_how=True).help(
        "Rows in each mini-batch."
    )
    lr: float | None = _Setting(
        None, "Learning rate", float, above=True, high=1e12, unset="auto", needs=_NOT_NEWTON, is_how=True
    ).help("The size of each step. auto is 1 for the perceptron, and otherwise comes from the data's curvature.")
    epochs: int = _Setting(1000, "Epoch limit", int, high=1e15, is_how=True).help(
        "Stop after this many passes over the rows. 0 scores the starting weights. "
        "For over 5,000 pictures on one scale, the default is 30 but for bgd."
    )
    finish: bool = _Setting(None, "Finish", bool, unset="auto").help(
        "Bring a run that reaches the epoch limit to its answer: descent by Newton's updates or another solver, "
        "the perceptron by its average, and a network by a falling rate. Default: on, unless you say how to train, "
        "as with a rate, a method or a limit. In the window it is off for drawn points and the examples."
    )
    test_size: float = _Setting(0.0, "Test share", float, high=0.95, restarts=True).help(
        "The share of rows held out of training to score the model, stratified for classes."
    )
    degree: int = _Setting(1, "Degree", int, high=30, needs=_NO_TERMS, restarts=True).help(
        "Add every product of features up to this degree, so that the line can curve. 0 fits a constant."
    )
    terms: str | None = _Setting(None, "Terms", unset="the features", restarts=True).help(
        "Learn from these in place of the features, as in x1, x1^2*x2, sin(x2). A term is a product of whole powers "
        "of features, or of sin, cos, log, exp, sqrt or abs of one."
    )
    centre: str = _Setting("auto", "Centre first", _CENTRING, needs=_PRODUCTS, restarts=True).help(
        "Centre the features before forming their products, which are otherwise nearly collinear for years and the "
        "like. auto does so for gradient descent with the automatic rate and no penalty."
    )
    kernel: str | None = _Setting(None, "Kernel", _KERNELS, unset="off", needs=_PERCEPTRON, restarts=True).help(
        "Train the dual perceptron with this kernel. poly is (1 + x·z)^N and rbf is exp(−gamma |x − z|²)."
    )
    kernel_degree: int = _Setting(2, "Kernel degree", int, low=1, high=30, needs=_POLY, restarts=True).help(
        "The power N of the polynomial kernel."
    )
    gamma: float | None = _Setting(
        None, "Gamma", float, above=True, high=1e12, unset="auto", needs=_RBF, restarts=True
    ).help("How fast the RBF kernel falls off with distance. auto is 1 / features.")
    keep: str = _Setting("last", "Keep", _KEPT, is_how=True, needs=_PERCEPTRON, restarts=True).help(
        "Which weights to return: the last, the best seen (pocket), or the average over every row visited."
    )
    scale: bool = _Setting(None, "Scale features", bool, unset="auto", restarts=True).help(
        "Scale each feature on the training rows. Default: on, but off for drawn points with no hidden layer, "
        "and for step units."
    )
    scaling: str = _Setting(None, "Scaling", _SCALINGS, unset="auto", needs=_SCALED, restarts=True).help(
        "standard gives each feature a mean of 0 and a deviation of 1. min-max maps its training range to 0..1. "
        "shared divides them all by the largest. Default: shared for IDX, folders and --image-shape, else standard."
    )
    bias: bool = _Setting(True, "Bias", bool, restarts=True).help(
        "Learn a bias. Without one the line passes through the origin, and scaling divides without centring."
    )
    fixed_bias: bool = _Setting(False, "Fixed bias", bool, needs=_OWN_BIAS, restarts=True).help(
        "Every bias keeps its starting value. Scaling then divides without centring."
    )
    class_weight: str | None = _Setting(None, "Class weights", _BALANCED, unset="off", needs=_CLASSES).help(
        "balanced counts each row rows / (classes × rows of its class) times, so that a rare class matters as much."
    )
    order: str = _Setting("shuffle", "Order", _ORDERS, is_how=True).help(
        "The order of visits. random-mistake picks any misclassified row, and each pick counts as an epoch."
    )
    seed: int = _Setting(0, "Seed", int, high=2**63 - 1).help("Fixes every random choice.")
    init: str | tuple[float, ...] = _Setting(
        None, "Start from", tuple, unset="auto", needs=_NO_KERNEL, is_how=True, restarts=True
    ).help(
        "Starting weights: zeros, random, or numbers such as 0.5,1,-2 (unit by unit, bias first, in the data's units). "
        "Default: zeros, or random for a network."
    )
    tie: str = _Setting("mistake", "Score of zero", _TIES, is_how=True, needs=_PERCEPTRON).help(
        "What a score of exactly 0 means in training: always a mistake, the positive class, or the negative one."
    )
    reduction: str = _Setting("mean", "Combine by", {"mean": "Mean", "sum": "Sum"}).help(
        "How the steps of a batch, and the reported loss, are combined."
    )
    optimizer: str = _Setting(
        None, "Optimiser", _OPTIMIZERS, unset="auto", needs=_STEPS, is_how=True, restarts=True
    ).help("How a gradient becomes a step. Default: plain, or adam for a network.")
    momentum: float = _Setting(0.9, "Momentum", float, high=0.9999, needs=_VELOCITY).help(
        "The share μ of the velocity that each update keeps."
    )
    schedule: str = _Setting("auto", "Schedule", _SCHEDULES, needs=_STEPS, is_how=True).help(
        "How the rate falls with the count t of updates. auto keeps a typed rate, and lets the automatic one decay."
    )
    l2: float = _Setting(0.0, "L2 penalty", float, high=1e12, needs=_DESCENT).help(
        "Add this times w·w / 2 to each row's loss. The bias is not penalised."
    )
    l1: float = _Setting(0.0, "L1 penalty", float, high=1e12, needs=_DESCENT).help(
        "Add this times Σ|w| to each row's loss. With the plain optimiser, weights can then become exactly 0."
    )
    tol: float | None = _Setting(None, "Tolerance", float, is_how=True, high=1e12, unset="auto", needs=_DESCENT).help(
        "Converged when no part of the gradient, in standardised units, exceeds this. "
        "0 never stops early. auto is 1e-4 for a network, 1e-6 for bgd on a smooth loss, 1e-8 for newton, else 1e-3."
    )
    max_updates: int | None = _Setting(None, "Update limit", int, low=1, high=1e18, unset="none", is_how=True).help(
        "Stop after this many updates."
    )

    @property
    def loss(self) -> Loss:
        model = self.model or "perceptron"
        return VARIANTS.get((model, self.output_activation)) or VARIANTS.get((model, self.multiclass)) or LOSSES[model]

    @property
    def learns_bias(self) -> bool:
        return self.bias and not self.fixed_bias

    @property
    def has_threshold_units(self) -> bool:
        return bool(self.hidden) and self.activation == "step"

    @property
    def is_perceptron(self) -> bool:
        return self.loss.learns_from_mistakes

    @property
    def is_penalised(self) -> bool:
        return bool(self.l2 or self.l1)

    @property
    def centres(self) -> bool:
        """A typed rate or penalty was chosen for the features as they are, so auto leaves them so."""
        automatic = self.centre == "auto" and not self.is_perceptron and self.lr is None and not self.is_penalised
        return self.uses("centre") and (self.centre == "always" or automatic)

    def uses(self, name: str) -> bool:
        """Whether the setting has any effect. Call on resolved settings."""
        return SPECS[name].needs.holds(self)

    @property
    def can_pick_mistakes(self) -> bool:
        return self.is_perceptron and self.method == "sgd"

    @property
    def can_use_newton(self) -> bool:
        """It needs one valley, and a loss whose curvature is known everywhere."""
        return self.loss.optimum in ("least squares", "log loss") and not (self.hidden or self.l1)

    @property
    def averages(self) -> bool:
        """Whether the run sums its weights as it goes. A finished perceptron does, in case it does not converge."""
        return self.keep == "average" or (self.keep == "last" and bool(self.finish) and self.is_perceptron)

    @property
    def units(self) -> str:
        """The word for features that are scaled in this way."""
        return {"min-max": "min-max scaled", "shared": "scaled"}.get(self.scaling, "standardised")

    def resolved(self, data: Dataset) -> "Settings":
        """With the defaults that depend on the data filled in, and what the model cannot use put back to default.

        The window keeps unused settings, so that they return when the user switches back.
        """
        model = self.model or "perceptron"
        if LOSSES[model].predicts_quantity != (data.classes is None):
            model = "linear" if data.classes is None else "perceptron"
        if self.hidden and LOSSES[model].learns_from_mistakes:
            model = "logistic"
        usual_method = "minibatch" if self.hidden else "bgd"
        usual_scale = bool(self.hidden or not data.drawn) and not self.has_threshold_units  # it would blur a sum of 0
        method = None if self.method == "newton" and not replace(self, model=model).can_use_newton else self.method
        chosen = replace(
            self,
            model=model,
            method=method or ("sgd" if LOSSES[model].learns_from_mistakes else usual_method),
            scale=usual_scale if self.scale is None else self.scale,
            scaling=self.scaling or ("shared" if data.shares_scale else "standard"),
            test_size=self.test_size if data.is_test is None else 0.0,
        )
        unused = {name: getattr(DEFAULTS, name) for name in SPECS if not chosen.uses(name)}
        if chosen.order == "random-mistake" and not chosen.can_pick_mistakes:
            unused["order"] = DEFAULTS.order
        elif chosen.order == "random-mistake" and chosen.epochs == DEFAULTS.epochs:  # each update is an epoch
            unused["epochs"] = min(max(chosen.epochs, chosen.max_updates or 0), int(SPECS["epochs"].high))
        elif chosen.epochs == DEFAULTS.epochs and chosen.method in ("sgd", "minibatch") and data.shares_scale:
            unused |= {"epochs": _EPOCHS_OF_PICTURES} if len(data) > _MANY_PICTURES else {}
        if self.finish is None:
            how = (name for name in self.differences(DEFAULTS) if SPECS[name].is_how and name not in unused)
            unused["finish"] = not data.drawn and not any(method or name != "method" for name in how)
        if chosen.has_threshold_units or not chosen.epochs:
            unused |= {"epochs": 0, "finish": False}
        return replace(chosen, **unused).with_usual_start()

    def unfinished(self, data: Dataset) -> "Settings":
        """With finishing switched off, if it would otherwise come on by itself for this data."""
        would_finish = self.finish is None and not data.drawn and self.resolved(data).finish
        return replace(self, finish=False) if would_finish else self

    def with_usual_start(self) -> "Settings":
        """With the starting weights, the optimiser and the scaling chosen, if they were left open."""
        init, optimizer = ("random", "adam") if self.hidden else ("zeros", "plain")
        scaling = self.scaling or "standard"
        return replace(self, init=self.init or init, optimizer=self.optimizer or optimizer, scaling=scaling)

    def differences(self, other: "Settings") -> list[str]:
        return [name for name in SPECS if getattr(self, name) != getattr(other, name)]

    def to_dict(self, *, only_used: bool = False) -> dict[str, Any]:
        """Plain values that `Settings.of` takes back."""
        return {name: getattr(self, name) for name in SPECS if not only_used or self.uses(name)}

    @staticmethod
    def of(given: Mapping[str, Any]) -> "Settings":
        """From values or their text, each checked against its range."""
        for name in given.keys() - SPECS.keys():
            raise SettingError(f"There is no setting {quoted(name)}. The settings are {listing(list(SPECS), 30)}.")
        return Settings(**{name: parse(name, value) for name, value in given.items()})


SPECS: dict[str, Spec] = {item.name: item.metadata["spec"] for item in fields(Settings)}
DEFAULTS = Settings()


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse(name: str, value: Any, called: str = "") -> Any:
    """One setting's value, from a value or its text. `called` is its name in the error."""
    return read(SPECS[name], value, called or flag(name))
