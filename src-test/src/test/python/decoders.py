"""Writes the small decoders with random weights that GenerationTest reads, and ONNX Runtime's tokens for each.

Run in src-test/src/test/resources/decoders, with examples/python in PYTHONPATH.
It needs PyTorch 2.10, transformers 5 and ONNX Runtime.
"""

import pathlib
import tempfile

import numpy as np
import onnx
import onnxruntime
import torch
from export_decoder import Step, export, tensors_of
from transformers import AutoModelForCausalLM, DynamicCache, GPT2Config, LlamaConfig

PROMPT = [5, 17, 42, 90, 3]
ANY = torch.export.Dim.DYNAMIC
TOKENS = torch.zeros(1, 3, dtype=torch.long)
PAST = [torch.zeros(1, 2, 5, 8) for _ in range(4)]
COMMON = dict(vocab_size=96, initializer_range=0.25, tie_word_embeddings=False, bos_token_id=0, eos_token_id=0)
GPT2 = GPT2Config(n_embd=16, n_layer=2, n_head=2, n_positions=200, **COMMON)
LLAMA = LlamaConfig(
    hidden_size=32, intermediate_size=24, num_hidden_layers=2, num_attention_heads=4, num_key_value_heads=2, **COMMON
)


class Masked(Step):
    def forward(self, input_ids, attention_mask, position_ids, *past):
        cache = DynamicCache()
        for layer in range(2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        out = self.model(input_ids, attention_mask=attention_mask, position_ids=position_ids, past_key_values=cache)
        return out.logits, *tensors_of(cache)


class Stacked(Step):
    def forward(self, input_ids, keys, values):
        logits, *present = super().forward(input_ids, keys[0], values[0], keys[1], values[1])
        return logits[:, -1], torch.stack(present[::2]), torch.stack(present[1::2])


class Uncached(Step):
    def forward(self, input_ids, attention_mask):
        return self.model(input_ids, attention_mask=attention_mask, use_cache=False).logits


def masked(model, file):
    names = ["input_ids", "attention_mask", "position_ids", *(f"past.{i}" for i in range(4))]
    arguments = (TOKENS, torch.ones(1, 8, dtype=torch.long), torch.arange(5, 8)[None], *PAST)
    axes = {name: {0: "batch", 2 if "past" in name else 1: name} for name in names}
    torch.onnx.export(Masked(model), arguments, file, input_names=names, dynamic_axes=axes, opset_version=14, dynamo=False)


def stacked(model, file):
    arguments = (TOKENS, torch.stack(PAST[:2]), torch.stack(PAST[2:]))
    names = ["input_ids", "past_keys", "past_values"]
    torch.onnx.export(Stacked(model), arguments, file, input_names=names, dynamic_shapes=({1: ANY}, {3: ANY}, {3: ANY}))


def uncached(model, file):
    ones = torch.ones(1, 12, dtype=torch.long)
    torch.onnx.export(Uncached(model), (ones * 2, ones), file, input_names=["input_ids", "attention_mask"])


def generate(file, count):
    session = onnxruntime.InferenceSession(file)
    shapes = {each.name: each.shape for each in session.get_inputs()}
    past = {
        name: np.zeros([0 if dim == len(shape) - 2 else size if type(size) is int else 1 for dim, size in enumerate(shape)], "f")
        for name, shape in shapes.items()
        if "past" in name
    }
    text, new = list(PROMPT), list(PROMPT)
    for _ in range(count):
        new = new if past else text + [0] * (12 - len(text))
        positions = np.arange(max(len(text), len(new)))[None]
        inputs = dict(input_ids=np.array([new]), attention_mask=(positions < len(text)) * 1, position_ids=positions[:, -len(new) :])
        logits, *present = session.run(None, {name: (inputs | past)[name] for name in shapes})
        row = logits.reshape(-1, 96)[-1 if past else len(text) - 1]
        assert np.diff(np.sort(row))[-1] > 0.004, f"{file} has a near tie"
        past, new = dict(zip(past, present)), [int(row.argmax())]
        text += new
    return text[len(PROMPT) :]


for name, config, attention, write in [
    ("gpt2", GPT2, "sdpa", export),
    ("gpt2-masked", GPT2, "eager", masked),
    ("llama", LLAMA, "sdpa", export),
    ("llama-opset23", LLAMA, "sdpa", lambda model, file: export(model, file, 23)),
    ("llama-stacked", LLAMA, "sdpa", stacked),
    ("llama-uncached", LLAMA, "sdpa", uncached),
]:
    torch.manual_seed(3)
    model = AutoModelForCausalLM.from_config(config, attn_implementation=attention).eval()
    for vector in (each for each in model.parameters() if each.dim() == 1):
        vector.data += 0.1 * torch.randn_like(vector)
    with tempfile.TemporaryDirectory() as folder:
        write(model, f"{folder}/model.onnx")
        proto = onnx.load(f"{folder}/model.onnx")
    graph = proto.graph
    del graph.value_info[:]
    # The exporter notes each node's source file.
    for part in [graph, *graph.node, *graph.input, *graph.output, *graph.initializer]:
        del part.metadata_props[:]
        part.ClearField("doc_string")
    onnx.save(proto, f"{name}.onnx")
    tokens = generate(f"{name}.onnx", 8 if write is uncached else 32)
    pathlib.Path(f"{name}.txt").write_text(" ".join(map(str, tokens)) + "\n")
