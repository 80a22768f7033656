"""Writes torch-values.txt, which the tests of layers and optimisers compare with.

Run with PyTorch 2.1: python torch_values.py > ../resources/io/crypten4j/nn/torch-values.txt
Each line is a case, a tensor's name, its type, its shape and its values.
"""

import torch
import torch.nn.functional as F
from torch import nn, optim
from torch.optim import lr_scheduler as schedules

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)
print("version 1")


def put(case, name, t):
    kind = {torch.bool: "BOOL", torch.int64: "INT"}.get(t.dtype, "REAL")
    shape = "x".join(map(str, t.shape)) or "-"
    print(case, name, kind, shape, *("%.7g" % v for v in t.double().flatten().tolist()))


def draw(*shape):
    """Sixty-fourths, which fixed point holds exactly."""
    return (torch.randn(shape) * 64).round() / 64


def layer(case, module, x, call=None, **extras):
    for name, value in module.state_dict().items():
        if value.is_floating_point():
            value.copy_(draw(*value.shape).abs() + 0.5 if "var" in name else draw(*value.shape) / 2)
        put(case, "state:" + name, value)
    for name, value in {"x": x, **extras}.items():
        put(case, name, value)
    x.requires_grad_(x.is_floating_point())
    y = call(module, x) if call else module(x)
    seed = draw(*y.shape)
    y.backward(seed)
    put(case, "y", y)
    put(case, "dy", seed)
    if x.requires_grad:
        put(case, "dx", x.grad)
    for name, value in module.named_parameters():
        put(case, "grad:" + name, value.grad)
    for name, value in module.named_buffers():
        put(case, "after:" + name, value)


layer("linear", nn.Linear(3, 2, bias=False), draw(2, 3))
layer("conv1d", nn.Conv1d(2, 4, 3, stride=2, padding=1, groups=2), draw(2, 2, 5))
layer("conv2d", nn.Conv2d(1, 2, (2, 3), dilation=(2, 1), bias=False), draw(1, 1, 4, 4))
layer("conv3d", nn.Conv3d(1, 1, 2), draw(1, 1, 2, 3, 3))
layer("convTranspose1d", nn.ConvTranspose1d(2, 4, 2, 2, output_padding=1, groups=2), draw(1, 2, 3))
layer("convTranspose2d", nn.ConvTranspose2d(2, 1, 2), draw(1, 2, 2, 2))
layer("convTranspose3d", nn.ConvTranspose3d(1, 1, 2), draw(1, 1, 1, 2, 2))
for d, shape in ((1, (1, 2, 5)), (2, (1, 1, 4, 5)), (3, (1, 1, 2, 3, 4))):
    for kind in ("Max", "Avg"):
        layer(f"{kind.lower()}Pool{d}d", getattr(nn, f"{kind}Pool{d}d")(2), draw(*shape))
        layer(f"adaptive{kind}{d}d", getattr(nn, f"Adaptive{kind}Pool{d}d")(2), draw(*shape))
layer("batchNorm", nn.BatchNorm2d(2, momentum=0.3), draw(3, 2, 2, 2))
layer("batchNormBare", nn.BatchNorm1d(2, affine=False), draw(4, 2))
layer("batchNormEval", nn.BatchNorm1d(2).eval(), draw(2, 2, 3))
layer("layerNorm", nn.LayerNorm((2, 3)), draw(2, 2, 3))
layer("groupNorm", nn.GroupNorm(2, 4), draw(2, 4, 2))
layer("embedding", nn.Embedding(4, 2, padding_idx=1), torch.tensor([[0, 1, 3], [3, 2, 1]]))
layer("prelu", nn.PReLU(2), draw(2, 2, 3))
padded = [nn.ReflectionPad2d((1, 0, 0, 1)), nn.ConstantPad1d((0, 1), 2.0), nn.ZeroPad2d(1)]
layer("padding", nn.Sequential(*padded, nn.Flatten()), draw(1, 1, 2, 2))
activations = [nn.LeakyReLU(0.2), nn.Linear(3, 3), nn.ELU(0.5), nn.SiLU(), nn.LogSoftmax(1)]
layer("activations", nn.Sequential(*activations), draw(2, 3))

later = torch.ones(3, 3).triu(1).bool()
padding = torch.tensor([[False, False, True], [False, True, False]])
key, value, added = draw(2, 2, 4), draw(2, 2, 4), draw(4, 3, 2)
layer("selfAttention", nn.MultiheadAttention(4, 2, batch_first=True), draw(2, 3, 4),
      lambda m, x: m(x, x, x, attn_mask=later, key_padding_mask=padding)[0], padding=padding)
layer("crossAttention", nn.MultiheadAttention(4, 2, batch_first=True), draw(2, 3, 4),
      lambda m, x: m(x, key, value, attn_mask=added)[0], key=key, value=value, mask=added)
layer("encoder", nn.TransformerEncoderLayer(4, 2, 6, 0.0, batch_first=True), draw(2, 3, 4))
first = nn.TransformerEncoderLayer(4, 2, 6, 0.0, "gelu", norm_first=True, bias=False)
layer("encoderNormFirst", first, draw(3, 4), lambda m, x: m(x, later))


def loss(case, x, target, function, **extras):
    layer(case, nn.Identity(), x, lambda m, x: function(x, target, **extras), target=target, **extras)


classes, weight = torch.tensor([[0, 2], [1, 1], [2, 0]]), torch.tensor([0.5, 2.0, 1.25])
chances = torch.tensor([[0.5, 0.5, 0.0], [0.125, 0.25, 0.625]])
loss("crossEntropy", draw(3, 3, 2), classes, lambda x, t, weight:
     F.cross_entropy(x, t, weight, ignore_index=2, label_smoothing=0.2), weight=weight)
loss("crossEntropySoft", draw(2, 3), chances, lambda x, t, weight:
     F.cross_entropy(x, t, weight, label_smoothing=0.1), weight=weight)
loss("crossEntropyIgnoring", draw(3, 3), torch.tensor([1, -100, 0]), F.cross_entropy)
loss("nll", draw(3, 3, 2), classes, lambda x, t, weight:
     F.nll_loss(x, t, weight, reduction="none"), weight=weight)
loss("bceWithLogits", draw(2, 3), chances, lambda x, t, weight:
     F.binary_cross_entropy_with_logits(x, t, pos_weight=weight), weight=weight)
loss("huber", draw(8), draw(8), lambda x, t: F.huber_loss(x, t, "none", 0.75))
loss("smoothL1", draw(8), draw(8), lambda x, t: F.smooth_l1_loss(x, t, reduction="sum", beta=0.75))
loss("klDiv", draw(2, 3), chances, lambda x, t: F.kl_div(x, t, reduction="batchmean"))

# Columns: gradients near 1e-4, 1, 1000 and 50,000, one that falls, one that rises, a rare one, none.
STEPS = 60
sizes = torch.tensor([1e-4, 1e-4, 1, 1000, 5e4, 1000, 1e-4, 1e-4, 0]).repeat(STEPS, 1)
sizes[5:, 5], sizes[30:, 6] = 1e-4, 1000
sizes[torch.arange(STEPS) % 25 != 3, 7] = 0
gradients = (sizes * (torch.rand(sizes.shape) * 3 - 1) * 65536).round() / 65536
start = draw(9)
put("training", "start", start)
put("training", "gradients", gradients)
for case, make in {
    "adam": lambda p: optim.Adam(p, 0.01),
    "adamSlow": lambda p: optim.Adam(p, 2e-6),
    "adamTuned": lambda p: optim.Adam(p, 0.01, (0.8, 0.95), 1e-4, 0.1),
    "adamW": lambda p: optim.AdamW(p, 0.01),
    "sgd": lambda p: optim.SGD(p, 1e-3, 0.9, weight_decay=0.5),
    "nesterov": lambda p: optim.SGD(p, 1e-3, 0.9, nesterov=True),
}.items():
    parameter = nn.Parameter(start.clone())
    optimizer, path = make([parameter]), []
    for gradient in gradients:
        parameter.grad = gradient.clone()
        optimizer.step()
        path.append(parameter.detach().clone())
    put("training", case, torch.stack(path)[9::10])

for case, make in {
    "step": lambda o: schedules.StepLR(o, 3, 0.5),
    "exponential": lambda o: schedules.ExponentialLR(o, 0.9),
    "warmCosine": lambda o: schedules.SequentialLR(
        o, [schedules.LinearLR(o, 0.25, 1, 3), schedules.CosineAnnealingLR(o, 6, 0.01)], [3]),
}.items():
    optimizer = optim.SGD([nn.Parameter(start)], 0.1)
    schedule, rates = make(optimizer), []
    for _ in range(12):
        rates.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        schedule.step()
    put("schedules", case, torch.tensor(rates))
