"""Each layer as a plain NumPy formula in fp64, under its JavaScript name."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

erfc = np.vectorize(math.erfc, otypes=[float])


def pair(value):
    return np.broadcast_to(value, 2).tolist()


def sigmoid(x):
    return np.exp(-np.logaddexp(0, -x))


def gated(x, gate):
    return np.where(gate == 0, 0, x * gate)


def gelu(x, approximate=False):
    if approximate:
        return gated(x, sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return gated(x, erfc(-x / math.sqrt(2)) / 2)


ACTIVATIONS = {
    "none": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": sigmoid,
    "silu": lambda x: gated(x, sigmoid(x)),
    "gelu": gelu,
    "geluTanh": lambda x: gelu(x, True),
    "tanh": np.tanh,
}


def log_softmax(x, axis=-1):
    shifted = x - x.max(axis, keepdims=True, initial=-np.inf)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def scaled(x, weight, bias):
    return x * (1 if weight is None else weight) + (0 if bias is None else bias)


def layer_norm(x, weight=None, bias=None, eps=1e-5):
    centered = x - x.mean(-1, keepdims=True)
    return scaled(centered / np.sqrt(x.var(-1, keepdims=True) + eps), weight, bias)


def rms_norm(x, weight=None, eps=2.0**-23):
    return scaled(x / np.sqrt((x * x).mean(-1, keepdims=True) + eps), weight, None)


def batch_norm(x, mean, variance, weight=None, bias=None, eps=1e-5):
    normal = (np.moveaxis(x, 1, -1) - mean) / np.sqrt(variance + eps)
    return np.moveaxis(scaled(normal, weight, bias), -1, 1)


def batch_norm_training(x, _mean, _variance, weight, bias):
    axes = (0, *range(2, x.ndim))
    return batch_norm(x, x.mean(axes), x.var(axes), weight, bias)


def group_norm(x, groups, weight=None, bias=None, eps=1e-5):
    normal = layer_norm(x.reshape(len(x), groups, -1), eps=eps).reshape(x.shape)
    return np.moveaxis(scaled(np.moveaxis(normal, 1, -1), weight, bias), -1, 1)


def linear(x, weight, bias=None, activation="none"):
    return ACTIVATIONS[activation](scaled(x @ weight.T, None, bias))


def attention(q, k, v, mask=None, causal=False, scale=None):
    k, v = (np.repeat(each, q.shape[1] // each.shape[1], 1) for each in (k, v))
    scores = q @ k.swapaxes(2, 3) * (q.shape[3] ** -0.5 if scale is None else scale)
    if mask is not None:
        scores = np.where(mask, scores, -np.inf) if mask.dtype == bool else scores + mask
    if causal:
        queries, keys = scores.shape[2:]
        scores = np.where(np.tri(queries, keys, keys - queries, bool), scores, -np.inf)
    is_blind = (scores == -np.inf).all(-1, keepdims=True)
    return np.where(is_blind, 0, np.exp(log_softmax(scores))) @ v


def rope(x, offset=0, base=10_000):
    length, half = x.shape[-2], x.shape[-1] // 2
    angles = np.outer(offset + np.arange(length), float(base) ** (-np.arange(half) / half))
    turned = (x[..., :half] + 1j * x[..., half:]) * np.exp(1j * angles)
    return np.concatenate([turned.real, turned.imag], -1)


def windows(x, size, stride, padding, dilation=1, fill=0):
    (sy, sx), (dy, dx), size = pair(stride), pair(dilation), pair(size)
    x = np.pad(x, [(0, 0), (0, 0), *((p, p) for p in pair(padding))], constant_values=fill)
    span = (dy * (size[0] - 1) + 1, dx * (size[1] - 1) + 1)
    return sliding_window_view(x, span, (2, 3))[:, :, ::sy, ::sx, ::dy, ::dx]


def conv2d(x, weight, bias=None, stride=1, padding=0, dilation=1, groups=1, activation="none"):
    patches = np.split(windows(x, weight.shape[2:], stride, padding, dilation), groups, 1)
    parts = zip(patches, np.split(weight, groups), strict=True)
    sums = np.concatenate([np.tensordot(p, w, ([1, 4, 5], [1, 2, 3])) for p, w in parts], -1)
    return np.moveaxis(ACTIVATIONS[activation](scaled(sums, None, bias)), -1, 1)


def conv_transpose2d(
    x,
    weight,
    bias=None,
    stride=1,
    padding=0,
    dilation=1,
    groups=1,
    outputPadding=0,
    activation="none",
):
    pairs = (np.broadcast_to(each, 2) for each in (stride, padding, dilation, outputPadding))
    stride, padding, dilation, extra = pairs
    spans = (np.array(x.shape[2:]) - 1) * stride + 1
    sides = spans + (np.array(weight.shape[2:]) - 1) * dilation + extra
    sums = np.zeros((len(x), groups * weight.shape[1], *sides))
    for tap in np.ndindex(weight.shape[2:]):
        parts = zip(np.split(x, groups, 1), np.split(weight[..., *tap], groups), strict=True)
        places = map(slice, tap * dilation, tap * dilation + spans, stride)
        sums[..., *places] += np.concatenate([np.einsum("bihw,io->bohw", *p) for p in parts], 1)
    sums = np.moveaxis(sums[..., *map(slice, padding, sides - padding)], 1, -1)
    return np.moveaxis(ACTIVATIONS[activation](scaled(sums, None, bias)), -1, 1)


def on_one_row(conv):
    heights = {"stride": 1, "padding": 0, "dilation": 1, "outputPadding": 0}

    def on_signal(x, weight, bias=None, **options):
        pairs = {key: [heights[key], options[key]] for key in heights.keys() & options.keys()}
        return conv(x[:, :, None], weight[:, :, None], bias, **options | pairs)[:, :, 0]

    return on_signal


def max_pool(x, size, stride=None, padding=0):
    return windows(x, size, stride or size, padding, fill=-np.inf).max((4, 5))


def avg_pool(x, size, stride=None, padding=0):
    return windows(x, size, stride or size, padding).mean((4, 5))


def interpolate(x, size, mode="nearest"):
    for axis, count in enumerate(size, 2):
        length, steps = x.shape[axis], np.arange(count)
        if mode == "nearest":
            # PyTorch's own rule, which is in fp32.
            places = steps.astype("f") * (np.float32(length) / np.float32(count))
            x = x.take(np.minimum(places.astype(int), length - 1), axis)
        else:
            places = (steps + 0.5) * length / count - 0.5
            shares = np.array([np.interp(places, range(length), row) for row in np.eye(length)])
            x = np.moveaxis(np.tensordot(x, shares, (axis, 0)), -1, axis)
    return x


FORMULAS = {
    **{name: ACTIVATIONS[name] for name in ("relu", "sigmoid", "silu", "gelu")},
    "softmax": lambda x, axis=-1: np.exp(log_softmax(x, axis)),
    "logSoftmax": log_softmax,
    "layerNorm": layer_norm,
    "rmsNorm": rms_norm,
    "batchNorm": batch_norm,
    "batchNormTraining": batch_norm_training,
    "groupNorm": group_norm,
    "linear": linear,
    "attention": attention,
    "rope": rope,
    "conv1d": on_one_row(conv2d),
    "conv2d": conv2d,
    "convTranspose1d": on_one_row(conv_transpose2d),
    "convTranspose2d": conv_transpose2d,
    "maxPool2d": max_pool,
    "avgPool2d": avg_pool,
    "interpolate": interpolate,
}
