"""Writes the cases of OnnxReferenceCasesTest: small models, their inputs and a reference's outputs.

Run with onnx 1.21, ONNX Runtime 1.24 and PyTorch 2.10: python onnx_cases.py ../resources/onnx-cases
A file NAME.onnx is a model. NAME.pb is a graph whose initializers are its inputs and outputs.
"""

import pathlib
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime as ort
import torch
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator
from onnxruntime import quantization as q
from torch import nn
from torch.nn import functional as F

OUT = pathlib.Path(sys.argv[1])
rng = np.random.default_rng(0)
torch.manual_seed(0)
f32, u8 = np.float32, np.uint8


def normal(*shape):
    return rng.normal(size=shape).astype(f32)


def integers(dtype, low, high, *shape):
    return rng.integers(low, high, shape).astype(dtype)


def octets(*shape):
    return integers(u8, 0, 256, *shape)


def scales(*shape):
    return rng.uniform(0.001, 0.01, shape).astype(f32)


def by_runtime(model, feed):
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1  # Each thread would quantise its own rows of an LSTM's state.
    return ort.InferenceSession(model.SerializeToString(), options).run(None, feed)


def by_standard(model, feed):
    return ReferenceEvaluator(model).run(None, feed)


def save(name, model, feed, reference=by_runtime):
    values = {**feed, **dict(zip([o.name for o in model.graph.output], reference(model, feed)))}
    tensors = [numpy_helper.from_array(np.asarray(v), k) for k, v in values.items()]
    del model.graph.value_info[:]
    (OUT / f"{name}.onnx").write_bytes(model.SerializeToString())
    (OUT / f"{name}.pb").write_bytes(onnx.GraphProto(initializer=tensors).SerializeToString())


def node(name, op, inputs, outputs=1, fed=None, reference=by_runtime, opset=24, **attributes):
    """One node. Its first `fed` inputs, or all, are the model's, and the others constants."""
    domain, _, op = op.rpartition(".")
    names = ["" if v is None else f"x{i}" for i, v in enumerate(inputs)]
    given = [(k, np.asarray(v)) for k, v in zip(names, inputs) if k]
    feed = dict(given[:fed])
    results = [f"y{i}" for i in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op, names, results, domain=domain, **attributes)],
        name,
        [helper.make_tensor_value_info(k, helper.np_dtype_to_tensor_dtype(v.dtype), v.shape) for k, v in feed.items()],
        [helper.make_empty_tensor_value_info(k) for k in results],
        [numpy_helper.from_array(v, k) for k, v in given if k not in feed],
    )
    imports = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
    save(name, helper.make_model(graph, ir_version=11, opset_imports=imports), feed, reference)


def text(name, graph, feed):
    save(name, onnx.parser.parse_model('<ir_version: 10, opset_import: ["": 21]>' + graph), feed)


def attention():
    def by_torch(visible, **options):
        def run(_, feed):
            query, key, value = (torch.tensor(feed[f"x{i}"]) for i in range(3))
            mask = torch.tensor(visible(feed))
            return [F.scaled_dot_product_attention(query, key, value, mask, enable_gqa=True, **options).numpy()]

        return run

    heads = [normal(2, 4, 3, 4), normal(2, 2, 5, 4), normal(2, 2, 5, 3)]
    rows, keys = np.arange(3)[:, None], np.arange(5)
    cache = [normal(2, 3, 16), normal(2, 3, 8), normal(2, 3, 6), normal(3, 8), heads[1], heads[2]]
    node("attention-cache", "Attention", cache, 3, reference=by_standard, is_causal=1, q_num_heads=4, kv_num_heads=2)
    node("attention-cap", "Attention", heads, reference=by_standard, softcap=2.0, scale=0.731)
    node("attention-scores", "Attention", cache, 4, reference=by_standard, q_num_heads=4, kv_num_heads=2, qk_matmul_output_mode=3)
    short = np.array([[1, 0, 1], [0, 0, 0], [0, 1, 1]], bool)
    node("attention-short-mask", "Attention", heads + [short], reference=by_torch(lambda _: np.pad(short, [(0, 0), (0, 2)])))
    lengths = heads + [None, None, None, np.array([2, 4])]
    last = by_torch(lambda feed: keys <= rows + feed["x6"].reshape(2, 1, 1, 1) - 3)
    node("attention-lengths", "Attention", lengths, reference=last, is_causal=1)
    window = by_torch(lambda _: (keys >= rows - 1) & (keys <= rows + 2))
    node("attention-window", "Attention", heads, reference=window, opset=25, left_window_size=1, right_window_size=2)
    tables = [normal(7, 2), normal(7, 2), integers(np.int64, 0, 7, 2, 3)]
    node("rotary", "RotaryEmbedding", [normal(2, 2, 3, 4)] + tables, reference=by_standard)
    part = dict(num_heads=2, interleaved=1, rotary_embedding_dim=4)
    node("rotary-part", "RotaryEmbedding", [normal(2, 3, 12)] + tables, reference=by_standard, **part)
    for mode, starts in ("linear", [3, 0]), ("circular", [4, 7]):
        update = [normal(2, 2, 5, 3), normal(2, 2, 2, 3), np.array(starts)]
        node(f"cache-{mode}", "TensorScatter", update, reference=by_standard, mode=mode)


def recurrences():
    def gated_delta(_, feed):
        query, key, value, state, decay, rate = feed.values()
        outputs = []
        for t in range(3):
            state = state * np.exp(decay[0, t])[:, None]
            state = state + np.outer(key[0, t], rate[0, t] * (value[0, t] - key[0, t] @ state[0, 0]))
            outputs.append(query[0, t].reshape(2, 4) @ state[0, 0] / 2)
        return [np.reshape(outputs, (1, 3, 4)), state]

    def causal(_, feed):
        x, weight, bias, past = map(torch.tensor, feed.values())
        both = torch.cat([past, x], 2)
        return [F.silu(F.conv1d(both, weight, bias, groups=3)).numpy(), both[..., -2:].numpy()]

    inputs = [normal(1, 3, 8), normal(1, 3, 4), normal(1, 3, 2), normal(1, 1, 4, 2), -abs(normal(1, 3, 4)), scales(1, 3, 1) * 50]
    node("linear-attention", "LinearAttention", inputs, 2, reference=gated_delta, opset=27, q_num_heads=2, kv_num_heads=1)
    inputs = [normal(2, 3, 4), normal(3, 1, 3), normal(3), normal(2, 3, 2)]
    node("causal-conv", "CausalConvWithState", inputs, 2, reference=causal, opset=27, activation="silu")
    node("products", "CumProd", [normal(2, 5), np.int64(1)], fed=1, reference=by_standard, opset=26, exclusive=1, reverse=1)


def bits():
    node("and", "BitwiseAnd", [integers(np.int16, -999, 999, 2, 4), integers(np.int16, -999, 999, 4)])
    node("or", "BitwiseOr", [octets(2, 4), octets(4)], fed=1)
    node("not", "BitwiseNot", [octets(5)])
    node("left", "BitShift", [octets(9), np.arange(9, dtype=u8)], direction="LEFT")
    node("right", "BitShift", [np.full(4, 2**64 - 77, np.uint64), np.array([0, 1, 37, 63], np.uint64)], direction="RIGHT")
    node("bit-cast", "BitCast", [octets(6)], reference=by_standard, opset=26, to=onnx.TensorProto.INT8)


def quantised_nodes():
    int4 = helper.tensor_dtype_to_np_dtype(onnx.TensorProto.INT4)
    node("ties", "QuantizeLinear", [np.arange(-7, 8, dtype=f32), f32(2), u8(3)], fed=1)
    node("saturation", "QuantizeLinear", [f32([-1e9, 1e9, -40, 0.2]), f32(0.00213), np.int8(5)], fed=1)
    node("16-bit", "QuantizeLinear", [normal(6, 4) * 9, scales(4), np.arange(4, dtype=np.int16)], fed=1)
    blocks = [normal(2, 5) / 30, scales(2, 3), integers(int4, -8, 8, 2, 3)]
    node("4-bit-blocks", "QuantizeLinear", blocks, fed=1, reference=by_standard, block_size=2)
    node("bias", "DequantizeLinear", [integers(np.int32, -(2**30), 2**30, 6), f32(2.13e-9)], fed=1)
    node("integer-vector", "MatMulInteger", [octets(6), octets(2, 6, 3), u8(3), u8(200)])
    conv = [octets(1, 4, 9), f32(0.0213), u8(113), octets(6, 2, 3), scales(6), np.full(6, 120, u8), f32(0.0171), u8(100)]
    node("grouped-conv", "QLinearConv", conv, fed=1, group=2, auto_pad="SAME_UPPER")
    gemm = [octets(6, 4), f32(0.0213), u8(3), octets(5, 6), scales(5), octets(5), integers(np.int32, -999, 999, 5)]
    node("gemm", "com.microsoft.QGemm", gemm, fed=1, alpha=0.731, transA=1, transB=1)
    where = [normal(4, 5) > 0, octets(4, 5), f32(0.0213), u8(3), octets(5), f32(0.0371), u8(130), f32(0.0331), u8(77)]
    node("where", "com.microsoft.QLinearWhere", where)
    for name, size in ("dynamic-zeros", 0), ("dynamic-amounts", 3e5):
        node(name, "com.microsoft.DynamicQuantizeMatMul", [normal(4, 6) * size, octets(6, 5), scales(5), octets(5), normal(5)], fed=1)
    packed = [normal(3, 40), octets(5, 3, 8), scales(15), octets(10), None, normal(5)]
    for name, fed, inputs in ("packed-weights", 1, packed), ("packed-inputs", None, packed[:4]):
        node(name, "com.microsoft.MatMulNBits", inputs, fed=fed, K=40, N=5, bits=4, block_size=16)


class Convolutional(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second, self.last = nn.Conv2d(1, 4, 3), nn.Conv2d(4, 4, 3, padding=1, groups=2), nn.Linear(8, 5)

    def forward(self, x):
        x = F.max_pool2d(self.first(x).relu(), 2)
        y = F.leaky_relu(self.second(x), 0.137)
        x = F.avg_pool2d(torch.cat([x + y, y * x.sigmoid()], 1), 3, 1, 1)
        return self.last(F.adaptive_avg_pool2d(x, 1).flatten(1))


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(4, 3, bidirectional=True)

    def forward(self, x):
        return self.lstm(x)[0]


class Masked(nn.Module):
    def __init__(self):
        super().__init__()
        self.query = nn.Linear(4, 4)

    def forward(self, x):
        mask = torch.where(torch.arange(3) > x[:, :1, :1] + 1, torch.finfo(torch.float32).min, 0)
        return (self.query(x) @ x.transpose(1, 2) + mask).softmax(-1) @ x


class Calibration(q.CalibrationDataReader):
    def __init__(self, feed):
        self.feeds = iter([feed])

    def get_next(self):
        return next(self.feeds, None)


def quantised_models():
    for name, module, x in ("cnn", Convolutional(), normal(2, 1, 8, 8)), ("lstm", Recurrent(), normal(2, 2, 4)), ("masked", Masked(), normal(2, 3, 4)):
        with tempfile.TemporaryDirectory() as folder:
            source, target, feed = f"{folder}/source.onnx", f"{folder}/target.onnx", {"x": x}
            torch.onnx.export(module, (torch.tensor(x),), source, input_names=["x"], opset_version=17, dynamo=False)
            q.quantize_dynamic(source, target, weight_type=q.QuantType.QUInt8)
            save(f"model-{name}-dynamic", onnx.load(target), feed)
            for form in [] if name == "lstm" else q.QuantFormat:
                q.quantize_static(source, target, Calibration(feed), form, per_channel=name == "cnn", reduce_range=True, activation_type=q.QuantType.QUInt8)
                save(f"model-{name}-{form.name.lower()}", onnx.load(target), feed)


def sequences():
    text(
        "sequence",
        """g (float[5, 2] x) => (float[?, ?, ?] y, int64 n) <int64 two = {2}, int64 last = {-1}, float w = {0.731}> {
          parts = SplitToSequence(x, two)
          even = SequenceErase(parts)
          second = SequenceAt(even, last)
          more = SequenceInsert(even, second, last)
          n = SequenceLength(more)
          scaled = SequenceMap(more, w) <body = each (float[2, 2] a, float b) => (float[2, 2] c) { c = Mul(a, b) }>
          y = ConcatFromSequence <axis = -1, new_axis = 1> (scaled)
        }""",
        {"x": normal(5, 2)},
    )
    text(
        "sequence-by-a-secret",
        """g (float[2] x, bool c) => (float[4] y) {
          minus = Neg(x)
          both = If(c) <
            then_branch = t () => (seq(float[2]) a) { a = SequenceConstruct(x, minus) },
            else_branch = e () => (seq(float[2]) b) { b = SequenceConstruct(minus, x) }>
          y = ConcatFromSequence <axis = 0> (both)
        }""",
        {"x": normal(2), "c": np.array(False)},
    )
    text(
        "bags",
        """g (float[90, 2] x) => (float[?, ?] y) <int64[5] offsets = {0, 37, 37, 41, 90}, int64[1] zero = {0}, int64[1] one = {1},
            int64[1] two = {2}, int64[1] three = {3}, int64[1] four = {4}, bool go = {1}, float[1, 2] none = {0, 0}> {
          empty = SequenceEmpty()
          count, rows = Loop("", go, zero, empty) <body = bag (int64 trip, bool going, int64[1] i, seq(float[1, 2]) before)
              => (bool[1] again, int64[1] next, seq(float[1, 2]) after) {
            next = Add(i, one)
            beyond = Add(i, two)
            start = Slice(offsets, i, next)
            end = Slice(offsets, next, beyond)
            bare = Equal(start, end)
            row = If(bare) <then_branch = t () => (float[1, 2] a) { a = Identity(none) }, else_branch = e () => (float[1, 2] b) {
              final = Equal(i, three)
              members = If(final) <
                then_branch = tt () => (float[?, 2] c) { size = Shape <end = 1> (x) c = Slice(x, start, size) },
                else_branch = ee () => (float[?, 2] d) { d = Slice(x, start, end) }>
              b = ReduceMax(members, zero)
            }>
            after = SequenceInsert(before, row)
            again = Less(next, four)
          }>
          y = ConcatFromSequence <axis = 0> (rows)
        }""",
        {"x": normal(90, 2)},
    )
    text(
        "scan",
        """g (float[2] first, float[2, 3] x) => (float[2] sum, float[2, 3] y) {
          sum, y = Scan(first, x) <num_scan_inputs = 1, scan_input_axes = [1], scan_input_directions = [1], scan_output_axes = [-1],
            body = step (float[2] a, float[2] b) => (float[2] c, float[2] d) <float w = {0.731}> { c = Add(a, b) d = Mul(c, w) }>
        }""",
        {"first": normal(2), "x": normal(2, 3)},
    )


OUT.mkdir(exist_ok=True)
for group in attention, recurrences, bits, quantised_nodes, quantised_models, sequences:
    group()
