"""Writes the folders beside it: exports of models that were fitted to made-up rows, with ONNX Runtime's outputs.

Last run with scikit-learn, skl2onnx, XGBoost, LightGBM and onnxmltools, and ONNX Runtime 1.24.2. Not with 1.26,
which gives negative probabilities for a forest of two classes.
"""
import pathlib

import lightgbm
import numpy as np
import onnxmltools
import onnxruntime
import pandas as pd
import xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from skl2onnx import to_onnx
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC, SVR

ROWS, KEPT = 150, 12
random = np.random.default_rng(0)
x = np.c_[random.normal(size=ROWS), random.integers(0, 5, ROWS), random.normal(6e4, 2e4, ROWS)].astype("f")
score = x[:, 0] + x[:, 1] % 2 * 2 + (x[:, 2] - 8e4) / 2e4 + random.normal(size=ROWS)
two, three = (score > 0) * 1, np.digitize(score, [-1, 1])
names = np.array(["low", "mid", "très haut"])[three]
gaps = np.where(random.random(x.shape) < 0.2, np.float32("nan"), x)
table = pd.DataFrame({"age": gaps[:, 0], "pay": gaps[:, 2], "kids": x[:, 1].astype("int64"),
                      "city": np.array(["Oslo", "Łódź", "Rome", "Pune"])[three + (random.random(ROWS) < 0.3)]})


def save(name, model, inputs):
    folder = pathlib.Path(__file__).parent / name
    session = onnxruntime.InferenceSession(model.SerializeToString())
    inputs = {key: np.array(values[:KEPT]) for key, values in inputs.items()}
    outputs = dict(zip((output.name for output in session.get_outputs()), session.run(None, inputs)))
    for part, arrays in ("inputs", inputs), ("expected", outputs):
        (folder / part).mkdir(parents=True, exist_ok=True)
        for key, values in arrays.items():
            values = np.array([[row[k] for k in sorted(row)] for row in values] if isinstance(values, list) else values)
            np.save(folder / part / key, values.astype(str) if values.dtype == object else values)
    (folder / "model.onnx").write_bytes(model.SerializeToString())


def sklearn(name, rows, label, *steps):
    model = to_onnx(make_pipeline(*steps).fit(rows, label), rows[:1], target_opset={"": 18, "ai.onnx.ml": 3})
    save(name, model, {key: rows[[key]].to_numpy() for key in rows} if rows is table else {"X": rows})


def columns(encoder):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    return ColumnTransformer([("n", numbers, ["age", "pay"]), ("c", encoder, ["city", "kids"])], sparse_threshold=0)


sklearn("columns-logistic", table, names, columns(OneHotEncoder()), LogisticRegression())
sklearn("columns-forest", table, two, columns(OrdinalEncoder()), RandomForestClassifier(2, random_state=0))
sklearn("columns-network", table, names, columns(OneHotEncoder()), MLPClassifier(3, max_iter=20, random_state=0))
sklearn("raw-amounts", x, score / 1000, LinearRegression())
sklearn("rotated-forest", x, three, StandardScaler(), Normalizer(), PCA(2), RandomForestClassifier(2, max_depth=3, random_state=0))
sklearn("isolation", x, None, IsolationForest(n_estimators=1, max_samples=8, random_state=0))
sklearn("svc", x[:30], three[:30], StandardScaler(), SVC(probability=True, random_state=0))
sklearn("svr", x[:30], score[:30], StandardScaler(), SVR(kernel="poly"))
types = [("X", FloatTensorType([None, 3]))]
boosted = xgboost.XGBClassifier(n_estimators=3, max_depth=3).fit(gaps, two)
save("xgboost", onnxmltools.convert_xgboost(boosted, initial_types=types), {"X": gaps})
light = lightgbm.LGBMClassifier(n_estimators=2, min_data_per_group=5, cat_smooth=1, max_cat_to_onehot=2, verbose=-1)
save("lightgbm", onnxmltools.convert_lightgbm(light.fit(gaps, names, categorical_feature=[1]), initial_types=types), {"X": gaps})
