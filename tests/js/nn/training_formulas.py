"""The losses, the recurrent layers and the activations with parameters, in NumPy."""

import numpy as np
from scipy.special import expit, log_softmax

REDUCTIONS = {"mean": np.mean, "sum": np.sum, "none": np.asarray}


def cross_entropy(x, targets, labelSmoothing=0, reduction="mean"):
    classes = x.shape[1]
    if targets.shape != x.shape:
        targets = np.moveaxis(np.eye(classes)[targets.astype(int)], -1, 1)
    shares = targets * (1 - labelSmoothing) + labelSmoothing / classes
    return REDUCTIONS[reduction](-(shares * log_softmax(x, 1)).sum(1))


def binary_cross_entropy(x, targets, reduction="mean"):
    return REDUCTIONS[reduction](np.logaddexp(0, x) - x * targets)


def lstm(x, weight_ih, weight_hh, bias_ih, bias_hh):
    hidden = cell = np.zeros((x.shape[1], weight_hh.shape[1]))
    for step in x:
        i, f, g, o = np.split(step @ weight_ih.T + bias_ih + hidden @ weight_hh.T + bias_hh, 4, 1)
        cell = expit(f) * cell + expit(i) * np.tanh(g)
        hidden = expit(o) * np.tanh(cell)
        yield hidden


def gru(x, weight_ih, weight_hh, bias_ih, bias_hh):
    hidden = np.zeros((x.shape[1], weight_hh.shape[1]))
    for step in x:
        a = np.split(step @ weight_ih.T + bias_ih, 3, 1)
        b = np.split(hidden @ weight_hh.T + bias_hh, 3, 1)
        reset, update = expit(a[0] + b[0]), expit(a[1] + b[1])
        hidden = (1 - update) * np.tanh(a[2] + reset * b[2]) + update * hidden
        yield hidden


TRAINING_FORMULAS = {
    "leakyRelu": lambda x, slope=0.01: np.where(x > 0, x, x * slope),
    "elu": lambda x, alpha=1: np.where(x > 0, x, alpha * np.expm1(x)),
    "softplus": lambda x, beta=1: np.logaddexp(0, x * beta) / beta,
    "hardSwish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "crossEntropy": cross_entropy,
    "binaryCrossEntropyWithLogits": binary_cross_entropy,
    "mseLoss": lambda x, y, reduction="mean": REDUCTIONS[reduction]((x - y) ** 2),
    "embedding": lambda indices, weight: weight[indices.astype(int)],
    "oneHot": lambda indices, classes: np.eye(classes)[indices.astype(int)],
    "dropout": lambda x, p: x * {0: 1, 1: 0}[p],
    "lstm": lambda *args: list(lstm(*args)),
    "gru": lambda *args: list(gru(*args)),
}
