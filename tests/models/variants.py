"""Saves small random models with unusual configs: python variants.py OUT TOKENIZER_FOLDER.

Each gets a folder in OUT, with what PyTorch gives for it in expected.json.
"""

import json
import shutil
import sys
from pathlib import Path

import timm
import torch
from timm.models._hub import save_for_hf
from transformers import BertConfig, BertModel, LlamaConfig, LlamaForCausalLM, logging

out, tokenizer = map(Path, sys.argv[1:])
logging.disable_progress_bar()
torch.set_grad_enabled(False)
torch.manual_seed(1)
IDS = torch.tensor([[1, 2, 3, 4, 5, 6, 7, 8] * 3])
SIZES = {
    "vocab_size": 16,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "initializer_range": 0.3,
}


def expect(name, value):
    (out / name / "expected.json").write_text(json.dumps(value))


def save(name, model, expected):
    model.save_pretrained(out / name)
    shutil.copytree(tokenizer, out / name, dirs_exist_ok=True)
    expect(name, expected)


def llama(name, **options):
    model = LlamaForCausalLM(LlamaConfig(**SIZES, **options)).eval()
    first = model(IDS).logits[0, -1].argmax().item()
    save(name, model, {"perplexity": model(IDS, labels=IDS).loss.exp().item(), "first": first})


def bert(name, **options):
    model = BertModel(BertConfig(**SIZES, **options)).eval()
    mean = model(IDS).last_hidden_state[0].mean(0)
    save(name, model, (mean / mean.norm()).tolist())


def resnet(name):
    model = timm.create_model(name, num_classes=5, zero_init_last=False).eval()
    save_for_hf(model, out / name, safe_serialization=True)
    expect(name, model(torch.linspace(-1, 1, 3 * 32 * 32).reshape(1, 3, 32, 32))[0].tolist())


llama("untied", tie_word_embeddings=False)
llama(
    "rope_theta",
    tie_word_embeddings=True,
    rope_parameters={"rope_type": "default", "rope_theta": 50.0},
)
llama("head_dim", head_dim=16, num_key_value_heads=2)
llama("hidden_act", hidden_act="gelu_pytorch_tanh", rms_norm_eps=0.1)
bert("bert", hidden_act="relu", layer_norm_eps=0.1)
resnet("resnet34")
