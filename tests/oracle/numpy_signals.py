"""Cosine transforms, convolution and windows against SciPy, and stft by PyTorch's formula."""

import numpy as np
import scipy.fft
import scipy.signal
from dtypes import COMPLEX, PARTS, complex_dtype, promote, widened
from mirror import refused
from results import near
from table import gives, row

DTYPES = ["fp32", "fp64", "complex64", "complex128", "int16", "fp16"]


def computed_in(dtype):
    return dtype if dtype == "fp64" or dtype in COMPLEX else "fp32"


def doubles(operand):
    return widened(operand.values).astype(complex if operand.dtype in COMPLEX else float)


def close(values, dtype, ulps=32):
    """The error of a transform is relative to its largest element."""
    scale = np.full(np.shape(values), max(np.abs(values).max(initial=0), 1))
    return near(values, dtype, ulps, scale)


@row("fft.dct", "fft.idct")
def cosines(op, source):
    oracle = getattr(scipy.fft, op.removeprefix("fft."))
    for dtype in DTYPES:
        for shape in [(1,), (2,), (3,), (16,), (17,), (6, 5), (2, 9, 4), (3, 64)]:
            x = source.tensor(dtype, shape, kind="plain")
            norm = source.choice([None, "backward", "ortho", "forward"])
            keys = {"n": source.choice([None, None, 1, 6, 21]), "axis": source.axis(len(shape))}
            want = close(oracle(doubles(x), norm=norm, **keys), computed_in(dtype))
            yield gives([x, {"norm": norm, **keys}], want)
            yield gives([x, 2, keys["n"], keys["axis"], norm], want)
    yield gives([source.tensor("fp32", (0, 4), "contiguous")], close(np.zeros((0, 4)), "fp32"))
    yield refused("argument", [1, 2], 3)
    yield refused("argument", [1, 2], {"n": 0})
    yield refused("argument", [1, 2], {"norm": "unit"})
    yield refused("index", [1, 2], {"axis": 1})


@row("fft.fftconvolve")
def convolutions(_, source):
    pairs = [
        *[((), (), None), ((1,), (5,), None), ((17,), (4,), None), ((4,), (17,), None)],
        *[((70,), (33,), None), ((6, 7), (3, 4), None), ((2, 3), (5, 6), None)],
        *[((3, 9), (1, 4), 1), ((1, 9), (3, 4), -1), ((5, 3), (2, 3), 0), ((5, 1), (1, 4), None)],
        ((4, 2, 6), (3, 2, 2), (2, 0)),
    ]
    for first, second, axes in pairs:
        for mode in ["full", "same", "valid"]:
            for dtype in source.sample(DTYPES, 3):
                a = source.tensor(dtype, first, kind="small")
                b = source.tensor(source.choice([dtype, *DTYPES]), second, kind="small")
                want = scipy.signal.fftconvolve(doubles(a), doubles(b), mode, axes)
                common = promote(computed_in(a.dtype), computed_in(b.dtype))
                yield gives([a, b, mode, {"axes": axes}], close(want, common, 64))
    yield gives([[], [1, 2]], close(np.zeros(0), "fp32"))
    yield refused("shape", [1, 2], [[1, 2]])
    yield refused("shape", [[1, 2, 3]] * 2, [[1, 2]] * 3, "valid")
    yield refused("shape", [[1, 2, 3]] * 2, [[1, 2]] * 3, {"axes": 1})
    yield refused("argument", [1, 2], [1, 2], {"axes": []})
    yield refused("argument", [1, 2], [1, 2], "circular")


@row("fft.hann", "fft.hamming", "fft.blackman")
def windows(op, _):
    oracle = getattr(scipy.signal.windows, op.removeprefix("fft."))
    for n in [0, 1, 2, 3, 8, 33, 400]:
        yield gives([n], close(oracle(n, sym=False), "fp32", 1))
        yield gives([n, {"periodic": False, "dtype": "fp64"}], close(oracle(n), "fp64", 4))
    yield refused("argument", -1)
    yield refused("dtype", 4, {"dtype": "int32"})


def framings(source):
    """The size, the options, and what they come to: the hop, the padded window and the margin."""
    for size in [4, 7, 16]:
        for dtype in DTYPES:
            length = source.choice([size, size - 1])
            window = source.tensor("fp32", (length,), kind=[0.25, 0.5, 1, 1.5])
            hop = source.choice([None, 1, length // 2, length])
            # A short window misses the ends of a signal that is not centred.
            is_centred = length < size or source.random() < 0.5
            options = {"hopLength": hop, "winLength": length, "window": window}
            options |= {"center": is_centred, "normalized": source.random() < 0.5}
            weights = np.pad(doubles(window), (0, size - length))
            yield dtype, size, options, (hop or size // 4, weights, size // 2 * is_centred)


@row("fft.stft")
def short_time(_, source):
    for dtype, size, options, (hop, weights, margin) in framings(source):
        x = source.tensor(dtype, source.choice([(29,), (2, 17), (2, 1, 20)]), kind="plain")
        mode = source.choice(["reflect", "constant"])
        signal = np.pad(doubles(x), [(0, 0)] * (len(x.shape) - 1) + [(margin, margin)], mode)
        frames = np.lib.stride_tricks.sliding_window_view(signal, size, -1)[..., ::hop, :]
        onesided = source.choice([None, False])
        transform = np.fft.rfft if onesided is None and dtype not in COMPLEX else np.fft.fft
        want = transform(frames * weights, norm="ortho" if options["normalized"] else None).mT
        options |= {"padMode": mode, "onesided": onesided}
        yield gives([x, size, options], close(want, complex_dtype(computed_in(dtype))))
    ramp = list(range(8))
    yield refused("shape", ramp, 16)
    yield refused("shape", ramp, 16, {"center": False})
    yield refused("shape", ramp, 4, {"window": [1, 1]})
    yield refused("argument", ramp, 4, {"hopLength": 0})
    yield refused("argument", ramp, 4, {"winLength": 5})
    yield refused("dtype", [1j] * 8, 4, {"onesided": True})


@row("fft.istft")
def inverse_short_time(_, source):
    for dtype, size, options, (hop, weights, margin) in framings(source):
        is_complex = dtype in COMPLEX
        shape = (*source.choice([(), (2,)]), size if is_complex else size // 2 + 1, 6)
        z = source.tensor(complex_dtype(computed_in(dtype)), shape, kind="plain")
        transform = np.fft.ifft if is_complex else np.fft.irfft
        frames = transform(doubles(z), size, -2, "ortho" if options["normalized"] else None)
        sums = np.zeros((*shape[:-2], size + 5 * hop), frames.dtype)
        cover = np.zeros(size + 5 * hop)
        for t in range(6):
            sums[..., t * hop : t * hop + size] += frames[..., t] * weights
            cover[t * hop : t * hop + size] += weights**2
        length = source.choice([None, 3, 120])
        kept = slice(margin, margin + length if length else len(cover) - margin)
        args = [z, size, options | {"length": length, "returnComplex": is_complex}]
        if cover[kept].min() == 0:
            yield refused("argument", *args)
            continue
        want = sums[..., kept] / cover[kept]
        missing = length - want.shape[-1] if length else 0
        want = np.pad(want, [(0, 0)] * (want.ndim - 1) + [(0, missing)])
        yield gives(args, close(want, z.dtype if is_complex else PARTS[z.dtype], 128))
    yield refused("dtype", [[1]] * 3, 4)
    yield refused("shape", [[1j]] * 2, 4)
    yield refused("argument", [[1j, 1]] * 3, 4, {"hopLength": 5})
