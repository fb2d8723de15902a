"""Exports timm's ResNet-18 with PyTorch: python export_resnet.py WEIGHTS OUT ONNX_PACKAGES."""

import sys

import timm
import torch
from safetensors.torch import load_file

weights, out, packages = sys.argv[1:]
sys.path.append(packages)
model = timm.create_model("resnet18.a1_in1k").eval()
model.load_state_dict(load_file(weights))
torch.onnx.export(
    model,
    (torch.zeros(1, 3, 224, 224),),
    out,
    input_names=["image"],
    output_names=["logits"],
    dynamic_axes={"image": {0: "batch"}},
    dynamo=False,
)
