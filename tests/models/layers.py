"""Runs the cases of layers.test.mjs in PyTorch, in double precision."""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

FOLDER = Path(sys.argv[1])
torch.manual_seed(0)
torch.set_default_dtype(torch.float64)


def run(program, inputs, has_gradient):
    floats = {
        name: x.double().requires_grad_() for name, x in inputs.items() if x.is_floating_point()
    }
    names = {"torch": torch, "F": torch.nn.functional, **inputs, **floats}
    *statements, last = program.strip().split("\n")
    exec("\n".join(statements), names)
    results = eval(last, names)
    results = [results] if isinstance(results, torch.Tensor) else list(results)
    found = {f"result.{i}": y for i, y in enumerate(results)}
    if has_gradient:
        # Quarters are exact in every dtype.
        seeds = [torch.randint(1, 9, y.shape) / 4 * torch.randn(y.shape).sign() for y in results]
        total = sum((y * seed).sum() for y, seed in zip(results, seeds, strict=True))
        gradients = torch.autograd.grad(total, list(floats.values()), materialize_grads=True)
        found |= {f"seed.{i}": seed for i, seed in enumerate(seeds)}
        found |= {f"gradient.{name}": g for name, g in zip(floats, gradients, strict=True)}
    return {name: x.detach().contiguous().clone() for name, x in found.items()}


for i, (program, has_gradient) in enumerate(json.loads((FOLDER / "cases.json").read_text())):
    try:
        save_file(run(program, load_file(FOLDER / f"{i}.in"), has_gradient), FOLDER / f"{i}.out")
    except Exception as error:
        save_file({}, FOLDER / f"{i}.out", {"error": repr(error)})
