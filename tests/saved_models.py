"""One model of each kind that can be saved, with the rows that it was fitted on.

To record a release's files, run this with that release installed: python saved_models.py FOLDER
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import logit_nb as ln

ALL = ln.load_penguins()
WHOLE = ALL.dropna()
SIZE = ["bill_depth_mm", "body_mass_g"]
MARKED = pd.DataFrame(
    {
        "species": ["Gentoo", "NA", "?", None],
        "bill_depth_mm": ["15.1", "n/a", "18", "17"],
        "body_mass_g": [5000, 3500, np.nan, 4000],
    }
)


def cases():
    "For each name: the unfitted model, the arguments of its fit, and rows to predict."
    X, sex = WHOLE[["species", *SIZE]], WHOLE["sex"]
    gappy = ALL[["species", *SIZE]].assign(species=ALL["species"].mask(ALL.index % 20 == 0))
    late, declared = ALL["year"] > 2007, pd.Categorical(sex, ["male", "female"])
    shares = np.linspace(0.25, 3, len(X))
    return {
        "firth": (ln.Logit(), (X[SIZE], WHOLE["species"] == "Gentoo"), X[SIZE][::90]),
        "constant_filler": (ln.Logit(missing="constant"), (gappy, late), MARKED),
        "model_filler": (ln.Logit(missing="model"), (gappy, late), MARKED),
        "many_classes": (ln.Logit(), (X[SIZE], WHOLE["island"]), X[SIZE][::90]),
        "fractional_weights": (ln.Logit(), (X, sex, shares), X[::90]),
        "class_weights": (ln.Logit(class_weight={"male": 3}), (X, sex), X[::90]),
        "declared_outcome": (ln.Logit(fit_intercept=False), (X, declared), X[::90]),
        "cross_validated": (ln.LogitCV(4, 1, standardize=True), (X, sex), X[::90]),
        "online": (ln.OnlineLogit(), (X, sex), X[::90]),
    }


def answers(model, arguments, new):
    "What a model must go on saying once it is loaded."
    found = {"proba": model.predict_proba(new), "coef": model.coef_}
    if not isinstance(model, ln.OnlineLogit):
        found |= model.summary().table[["coef", "se", "p"]].add_prefix("summary ").to_dict("series")
        found["effects"] = model.marginal_effects(new)[["effect", "se"]]
        if model.aic_ is not None and model.firth_loglik_ is None:
            weights = {"sample_weight": arguments[2]} if len(arguments) > 2 else {}
            found["robust"] = model.summary(*arguments[:2], robust=True, **weights).table["se"]
    return {name: np.nan_to_num(np.asarray(values)).tolist() for name, values in found.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    folder, lines = Path(sys.argv[1]), []
    for name, (model, arguments, new) in cases().items():
        model.fit(*arguments).save(folder / f"{name}.json")
        lines.append(json.dumps({name: answers(model, arguments, new)})[1:-1])
    (folder / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
