"""Exports a Hugging Face language model for `crypten generate`: export_decoder.py MODEL OUT.onnx

MODEL is a model's name or folder. The graph takes new tokens and each layer's keys and values,
and gives the last token's logits and the extended keys and values.
"""

import ast
import sys

import torch
from transformers import AutoModelForCausalLM, DynamicCache


class Step(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, input_ids, *past):
        cache = DynamicCache()
        for layer in range(len(past) // 2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        logits = self.model(input_ids, past_key_values=cache, logits_to_keep=1).logits
        return logits, *tensors_of(cache)


def tensors_of(cache):
    return [tensor for layer in cache.layers for tensor in (layer.keys, layer.values)]


def export(model, file, opset=20):
    tokens = torch.zeros(1, 3, dtype=torch.long)
    with torch.no_grad():
        past = tensors_of(model(tokens.repeat(1, 2), use_cache=True).past_key_values)
    names = [f"{i // 2}.{'value' if i % 2 else 'key'}" for i in range(len(past))]
    any_size = torch.export.Dim.DYNAMIC
    program = torch.onnx.export(
        Step(model).eval(),
        (tokens, *past),
        input_names=["input_ids", *(f"past.{name}" for name in names)],
        output_names=["logits", *(f"present.{name}" for name in names)],
        dynamic_shapes=({1: any_size}, tuple({2: any_size} for _ in past)),
        opset_version=opset,
        verbose=False,
    )
    # The exporter only numbers products and their weights. With its module's name, a product can be chosen for LoRA.
    for node in program.model.graph:
        if node.op_type in ("Gemm", "MatMul"):
            modules = ast.literal_eval(node.metadata_props.get("pkg.torch.onnx.name_scopes", "[]"))
            node.name = "/".join([*modules[-2:-1], node.name])
    program.save(file)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    export(AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=torch.float32), sys.argv[2])
