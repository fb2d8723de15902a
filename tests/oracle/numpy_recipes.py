"""The programs of examples/numpy, as NumPy's users write them."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from results import Result, exact, near
from table import gives, row


@row("recipes.describe")
def describe(_, source):
    values = [source.gauss(50, 9) for _ in range(90)] + [math.nan] * 10
    operand = source.tensor("fp64", (120, 4), "contiguous", values)
    table = operand.values
    is_gap = np.isnan(table)
    figures = {
        "mean": np.nanmean(table, 0),
        "std": np.nanstd(table, 0, ddof=1),
        "quartiles": np.nanquantile(table, [0.25, 0.5, 0.75], 0),
        "filled": np.where(is_gap, np.nanmedian(table, 0), table),
        "correlation": np.corrcoef(table[~is_gap.any(1)], rowvar=False),
    }
    want = {name: near(each, "fp64", 16, np.abs(each) + 1) for name, each in figures.items()}
    yield gives([operand], {"count": exact(np.count_nonzero(~is_gap, 0), "int32"), **want})


@row("recipes.despike")
def despike(_, source):
    values = [source.gauss(10, 1) for _ in range(97)] + [90, -40, 55]
    operand = source.tensor("fp64", (400,), "contiguous", values)
    series = operand.values
    windows = sliding_window_view(np.pad(series, 3, "reflect"), 7)
    median = np.median(windows, 1)
    spread = np.median(np.abs(windows - median[:, None]), 1)
    is_outlier = np.abs(series - median) > spread * (3 * 1.4826)
    clean = np.where(is_outlier, median, series)
    want = {
        "outliers": exact(np.flatnonzero(is_outlier), "int32"),
        "clean": exact(clean, "fp64"),
        "trend": near(np.convolve(clean, np.full(7, 1 / 7), "valid"), "fp64", 8),
    }
    yield gives([operand], want)


def filtered(image, weights):
    padded = np.pad(image, len(weights) // 2, "symmetric")
    return np.einsum("ijkl,kl->ij", sliding_window_view(padded, weights.shape), weights)


@row("recipes.edges")
def edges(_, source):
    pixels = source.tensor("uint8", (30, 41, 3), "contiguous", "plain")
    bell = np.exp(np.arange(-2, 3) ** 2 / -2)
    blurred = filtered(
        pixels.values @ [0.299, 0.587, 0.114], np.outer(bell, bell) / bell.sum() ** 2
    )
    sobel = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
    strength = np.hypot(filtered(blurred, sobel), filtered(blurred, sobel.T))
    levels = strength * 255 / np.percentile(strength, 98)
    # In fp32, a level that lies almost between two may round to either.
    low, high = (np.clip(np.rint(levels + side), 0, 255) for side in (-0.01, 0.01))
    yield gives([pixels], Result("uint8", low, high))
