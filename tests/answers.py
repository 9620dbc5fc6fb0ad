"""Peers' answers: R's results with their data, scikit-learn's model, and ours in R's order."""

import json

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression


def r_case(shared, name):
    "The expected results, the features, the labels and the trials (or None)."
    right = json.loads((shared / "expected" / f"{name}.json").read_text())
    table = pd.read_csv(shared / "real" / right["file"], sep=right.get("sep", ","), na_values="?")
    table = table.dropna(subset=right["features"])
    X, y = table[right["features"]], table[right["target"]]
    X = X.astype({name: "category" for name in right["categorical"] if X[name].dtype.kind == "i"})
    trials = y + table[right["failures"]] if "failures" in right else table.get(right.get("trials"))
    return right, X, y, trials


def scikit_learn(C, **options):
    "scikit-learn's model. From version 1.10 it wants `alpha`, which is 1 / C."
    strength = {"alpha": 1 / C} if hasattr(LogisticRegression(), "alpha") else {"C": C}
    return LogisticRegression(**strength, **options)


def weights(model):
    "The intercept and coefficients. With many classes, those of each against the first."
    table = np.column_stack([model.intercept_, model.coef_])
    return (table if len(table) == 1 else table[1:] - table[0]).ravel()


def errors(model):
    return np.hypot.reduce(model.result_.root, axis=1)
