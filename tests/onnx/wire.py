"""Arrays as the payloads that `Tensor.deserialize` reads, and back."""

import base64

import numpy as np
import onnx

NAMES = {
    **{name: name for name in ("bool", "int4", "complex64", "complex128")},
    **{f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"fp{bits}" for bits in (16, 32, 64)},
    "bfloat16": "bf16",
}


def is_ours(code):
    return code > 0 and onnx.helper.tensor_dtype_to_np_dtype(code).name in NAMES


def encode(value):
    if value is None or isinstance(value, list):
        return value and [encode(item) for item in value]
    array = np.asarray(value)
    dtype = NAMES.get(array.dtype.name)
    if dtype is None:
        return {"foreign": array.dtype.name}
    data = (array.astype(np.int8) if dtype == "int4" else array).tobytes()
    return {"dtype": dtype, "shape": array.shape, "data": base64.b64encode(data).decode()}


def decode(payload):
    name = next(name for name, ours in NAMES.items() if ours == payload["dtype"])
    return np.frombuffer(base64.b64decode(payload["data"]), name).reshape(payload["shape"])
