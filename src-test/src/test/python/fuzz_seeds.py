"""Writes the made-up seeds in resources/fuzz. Give it "onnx" or "parquet", which need onnx and pyarrow."""
import datetime as dt
import pathlib
import sys
from decimal import Decimal

OUT = pathlib.Path(__file__).parent.parent / "resources" / "fuzz"
HEAD = '<ir_version: 10, opset_import: ["": 21, "ai.onnx.ml": 5, "local": 1]>\n'
MODELS = {
    "functions": """
        g (float[2] x, bool c) => (float[2] y) <float[2] w = {1, 2}> {
            s = local.Scaled<alpha = 0.5>(x, w)
            y, same = local.Choice(s, c)
        }
        <domain: "local", opset_import: ["": 21]>
        Scaled <alpha: float = 0.1> (a, w) => (b) {
            m = Mul(a, w)
            b = LeakyRelu<alpha: float = @alpha>(m)
        }
        <domain: "local", opset_import: ["": 21, "local": 1]>
        Choice (a, c) => (b, d) {
            d = Identity(a)
            b = If(c) <
                then_branch = yes () => (float[2] t) { t = local.Scaled(a, a) },
                else_branch = no () => (float[2] e) <float[2] k = {3, 4}> { e = Add(a, k) }>
        }""",
    "loop": """
        g (float[2] x) => (float[2] y, float[3, 2] all) <int64 n = {3}, bool go = {1}, float[2] w = {1, 2}> {
            y, all = Loop(n, go, x) <body = step (int64 i, bool c, float[2] a) => (bool d, float[2] b, float[2] o) {
                d = Identity(c)
                b = Mul(a, w)
                o = Relu(b)
            }>
        }""",
    "tree-ensemble": """
        g (float[N, 2] x) => (float[N, 2] y) {
            y = ai.onnx.ml.TreeEnsemble<
                n_targets = 2, aggregate_function = 1, post_transform = 0, tree_roots = [0],
                nodes_featureids = [0, 1], nodes_modes = uint8[2] {0, 6}, nodes_splits = float[2] {0.5, 0},
                nodes_truenodeids = [1, 1], nodes_trueleafs = [0, 1],
                nodes_falsenodeids = [0, 2], nodes_falseleafs = [1, 1],
                nodes_missing_value_tracks_true = [1, 0], membership_values = float[3] {1, 3, nan},
                leaf_targetids = [0, 1, 0], leaf_weights = float[3] {1.5, -2, 3}>(x)
        }""",
    "vectorizer": """
        g (float[N, 2] x, string[N, 1] city) => (float[N, 1] y) {
            b = ai.onnx.ml.Binarizer<threshold = 0.5>(x)
            c = ai.onnx.ml.CategoryMapper<cats_strings = ["a", "b"], cats_int64s = [3, 4], default_int64 = 7>(city)
            f = Cast<to = 1>(c)
            v = ai.onnx.ml.FeatureVectorizer<inputdimensions = [2, 1]>(b, f)
            y = ai.onnx.ml.LinearRegressor<coefficients = [1.0, 2.0, 3.0], intercepts = [0.5]>(v)
        }""",
}


def write_onnx():
    import onnx.parser

    for name, text in MODELS.items():
        onnx.save(onnx.parser.parse_model(HEAD + text), OUT / f"{name}.onnx")


def write_parquet():
    """Without compression, so that a changed byte reaches the decoders."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def save(name, columns, **options):
        table = pa.table({"id": [1, 2, 3, 4], **columns})
        pq.write_table(table, OUT / f"{name}.parquet", compression="none", store_schema=False,
                       write_statistics=False, **options)

    texts = ["north", None, "south", "north"]
    moments = [dt.datetime(2020, 12, 31), dt.datetime(1969, 1, 5, 14, 30), None, None]
    save("dictionary", {"site": texts, "flag": [True, False, None, True]}, row_group_size=3)
    save("plain", {"amount": [1.5, None, -2.0, 1e20], "when": pa.array(moments, pa.timestamp("ms")),
                   "price": pa.array([Decimal("12.5"), None, Decimal("-0.1"), None], pa.decimal128(20, 3))},
         use_dictionary=False)
    save("legacy", {"when": pa.array(moments, pa.timestamp("ns")), "day": pa.array([0, 18000, None, 1], pa.date32())},
         use_deprecated_int96_timestamps=True)
    save("deltas", {"site": texts, "name": texts, "single": pa.array([0.1, 2, None, 3], pa.float32())},
         use_dictionary=False, data_page_version="2.0",
         column_encoding={"id": "DELTA_BINARY_PACKED", "site": "DELTA_BYTE_ARRAY",
                          "name": "DELTA_LENGTH_BYTE_ARRAY", "single": "BYTE_STREAM_SPLIT"})


{"onnx": write_onnx, "parquet": write_parquet}[sys.argv[1]]()
