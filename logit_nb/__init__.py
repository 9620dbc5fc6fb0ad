"""Logistic regression as live notebooks and a fast library.

Each name loads its module on first use, so importing the package costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if TYPE_CHECKING:
    from .batch import gradient_ascent as gradient_ascent
    from .batch import safe_step as safe_step
    from .data.points import make_points as make_points
    from .data.penguins import load_penguins as load_penguins
    from .data.tables import read_table as read_table
    from .engine.models.cross_validation import LogitCV as LogitCV
    from .engine.models.cross_validation import logit_path as logit_path
    from .engine.driver import Run as Run
    from .engine.models.online import OnlineLogit as OnlineLogit
    from .engine.models.saving import load as load
    from .improved import improved_ascent as improved_ascent
    from .likelihood import gradient as gradient
    from .likelihood import log_likelihood as log_likelihood
    from .engine.results.comparison import likelihood_ratio as likelihood_ratio
    from .engine.checks import FitWarning as FitWarning
    from .engine.models.estimator import Logit as Logit
    from .engine.models.imputer import Imputer as Imputer
    from .engine.inputs.dropping import drop_missing as drop_missing
    from .model import accuracy as accuracy
    from .model import classify as classify
    from .model import probability as probability
    from .model import sigmoid as sigmoid
    from .model import with_intercept as with_intercept
    from .newton_method import newton as newton
    from .stochastic import stochastic_ascent as stochastic_ascent
    from .ui.explorer import explore as explore
    from .ui.model_plots import plot_effect as plot_effect
    from .ui.model_plots import plot_odds_ratios as plot_odds_ratios

_MODULES = {
    "batch": ["gradient_ascent", "safe_step"],
    "data.points": ["make_points"],
    "data.penguins": ["load_penguins"],
    "data.tables": ["read_table"],
    "engine.results.comparison": ["likelihood_ratio"],
    "engine.models.saving": ["load"],
    "ui.model_plots": ["plot_effect", "plot_odds_ratios"],
    "engine.checks": ["FitWarning"],
    "engine.models.estimator": ["Logit"],
    "engine.models.imputer": ["Imputer"],
    "engine.inputs.dropping": ["drop_missing"],
    "engine.models.cross_validation": ["LogitCV", "logit_path"],
    "engine.models.online": ["OnlineLogit"],
    "engine.driver": ["Run"],
    "improved": ["improved_ascent"],
    "likelihood": ["gradient", "log_likelihood"],
    "model": ["accuracy", "classify", "probability", "sigmoid", "with_intercept"],
    "newton_method": ["newton"],
    "stochastic": ["stochastic_ascent"],
    "ui.explorer": ["explore"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

if not TYPE_CHECKING:  # hidden from type checkers, so that they still catch a misspelt name
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name == "logRegres":
            return import_module(".logRegres", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module 'logit_nb' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "logRegres", "__version__"]
