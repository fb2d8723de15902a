"""Makes files with NumPy and safetensors, and says what those packages read from any file.

python files.py make FOLDER
python files.py read FILE...
"""

import hashlib
import io
import json
import pickle
import sys
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
from numpy.lib import format as npy
from safetensors import safe_open
from safetensors.numpy import save_file

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
SHAPES = [(), (0,), (2, 0, 3), (5,), (2, 3, 4)]
NAMES = ["__proto__", "constructor", "say \"hi\" 'x'", "a/b\\c", "café ☃ 🙂", "7", "", "a.npy"]
rng = np.random.default_rng(5)


def any_bits(dtype, shape):
    if dtype == "?":
        return np.asarray(rng.random(shape) < 0.5)
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(rng.bytes(size), dtype).reshape(shape)


def npy_of(header, data):
    length = (len(header) + 1).to_bytes(2, "little")
    return b"\x93NUMPY\x01\x00" + length + header.encode() + b"\n" + data


def make_npy(folder):
    for dtype in DTYPES:
        for i, shape in enumerate(SHAPES):
            array = any_bits(dtype, shape)
            swapped = array.byteswap().view(array.dtype.newbyteorder(">"))
            forms = {"plain": array, "big": swapped, "fortran": swapped.copy(order="F")}
            for version, (form, value) in enumerate(forms.items(), 1):
                with open(folder / f"{array.dtype}-{i}-{form}.npy", "wb") as file:
                    npy.write_array(file, value, version=(1 + (version + i) % 3, 0))
    headers = {
        "python2": "{'descr': '<i2', 'fortran_order': False, 'shape': (2L, 3L), }",
        "long": "{'shape': (2,3), \"fortran_order\": True, u'descr': u'>i2'}" + " " * 5000,
    }
    for name, header in headers.items():
        (folder / f"{name}.npy").write_bytes(npy_of(header, bytes(range(12))))
    with open(folder / "two-arrays.npy", "wb") as file:
        np.save(file, np.arange(3))
        np.save(file, np.ones(50_000))


def spellings():
    """Every descr of these forms that NumPy takes, and whether it is one of our dtypes."""
    codes = [*np.typecodes["All"], *DTYPES, "b1", "f04", "i+2", "u 8", "()f4", "1i2", "(1,)u4"]
    ordered = [order + code for order in ["", "<", ">", "=", "|"] for code in codes]
    # ml_dtypes adds names of its own.
    names = [name for name, kind in np.sctypeDict.items() if np.dtype(kind).isbuiltin != 2]
    for descr in [*names, *ordered, "()>f8"]:
        try:
            yield descr, np.dtype(descr).base.newbyteorder("=") in map(np.dtype, DTYPES)
        except (TypeError, ValueError):
            continue


def make_spellings(good, mixed):
    with (
        zipfile.ZipFile(good / "spellings.npz", "w") as ours,
        zipfile.ZipFile(mixed / "spellings.npz", "w") as foreign,
    ):
        for descr, is_known in dict(spellings()).items():
            header = repr({"descr": descr, "fortran_order": False, "shape": (2,)})
            # For most dtypes, bytes are left after the array.
            file = npy_of(header, bytes([0, 1, *range(30)]))
            (ours if is_known else foreign).writestr(f"{descr}.npy", file)


def make_collections(folder):
    arrays = {f"{dtype}{shape}": any_bits(dtype, shape) for dtype in DTYPES for shape in SHAPES}
    arrays |= {name: any_bits("f4", (3,)) for name in NAMES}
    np.savez(folder / "stored.npz", **arrays)
    np.savez_compressed(folder / "deflated.npz", np.zeros((700, 700)).T, **arrays)
    np.savez(folder / "none.npz")
    np.savez(folder / "macos.npz", **{"__MACOSX/w": np.ones(2)})
    limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 100
    np.savez_compressed(folder / "zip64.npz", **arrays)
    zipfile.ZIP64_LIMIT = limit
    np.savez_compressed(folder / "small.npz", a=np.arange(6.0), b=np.eye(2, dtype="i1"))
    arrays = {name: array for name, array in arrays.items() if array.dtype != "c16"}
    arrays["bf16"] = any_bits(ml_dtypes.bfloat16, (3, 5))
    arrays["large"] = any_bits("f4", (300, 1000))
    save_file(arrays, folder / "all.safetensors", {"__proto__": "x", "é": '"\n'})
    save_file({"a": np.ones((2, 3), "f2"), "b": np.ones(2, "?")}, folder / "small.safetensors")
    save_file({}, folder / "none.safetensors")


def make_mixed(folder):
    """Files with foreign entries, each named for a word of the reason why it is skipped."""
    ours = {"x": any_bits("f4", (2, 3)), "y": any_bits("i8", (5000,))}
    foreign = {
        "text": np.array(["cat", "dog"] * 500_000),
        "pickled": np.array([rng.bytes(100_000), {}]),
        "structured": np.zeros(2, [("a", "f4"), ("é☃", "i2", (2,))]),
        "dates": np.array(["2020-01-01"], "M8[D]"),
        "durations": np.zeros(2, "m8[s]"),
        "axes": np.zeros([1] * 9),
    }
    for name, save in {"stored": np.savez, "deflated": np.savez_compressed}.items():
        save(folder / f"{name}.npz", x=ours["x"], **foreign, y=ours["y"])
        with zipfile.ZipFile(folder / f"{name}.npz", "a") as archive:
            archive.writestr("not an npy", "{}")
            archive.writestr("bzip2", "notes", zipfile.ZIP_BZIP2)
            with archive.open("no suffix", "w") as file:
                np.save(file, ours["x"])
    # What scipy.sparse.save_npz writes.
    matrix = {"indices": np.int32([0, 1]), "indptr": np.int32([0, 1, 2]), "data": np.ones(2)}
    np.savez_compressed(
        folder / "sparse.npz", **matrix, format=b"csr", shape=(2, 2), _is_array=True
    )
    foreign = {
        "8 bits": np.zeros(3_000_001, ml_dtypes.float8_e4m3fn),
        "axes": foreign["axes"],
    }
    save_file({**ours, **foreign, "z": any_bits("?", (3,))}, folder / "all.safetensors")


def make_bad(folder):
    np.save(folder / "pickled.npy", np.array([{}]))
    np.save(folder / "structured.npy", np.zeros(2, [("a", "f4"), ("b", "i2")]))
    np.save(folder / "long doubles.npy", np.zeros(2, np.clongdouble))
    np.save(folder / "text.npy", np.array(["a"]))
    np.save(folder / "bfloat16.npy", np.zeros(2, ml_dtypes.bfloat16))
    np.save(folder / "8-bit.npy", np.zeros(2, ml_dtypes.float8_e4m3fn))
    with zipfile.ZipFile(folder / "bzip2.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.write(folder / "text.npy", "a.npy")
    (folder / "pickle.pkl").write_bytes(pickle.dumps([1]))
    (folder / "PyTorch.bin").write_bytes(pickle.dumps(0x1950A86A20F9469CFC6C, protocol=2))
    with zipfile.ZipFile(folder / "PyTorch.pt", "w") as archive:
        archive.writestr("model/data.pkl", pickle.dumps({}))


def describe(array):
    bits = array.byteswap() if array.dtype.byteorder == ">" else array
    name = array.dtype.name.replace("bfloat", "bf").replace("float", "fp")
    return [name, array.shape, hashlib.sha256(bits.tobytes()).hexdigest()]


def is_ours(array):
    if not isinstance(array, np.ndarray) or array.ndim > 8:
        return False
    return array.dtype.kind in "biufc" or array.dtype == ml_dtypes.bfloat16


def read(path):
    """The tensors and metadata, and if there are other entries their names."""
    metadata = {}
    if path.suffix == ".npy":
        arrays = {"arr_0": np.load(io.BytesIO(path.read_bytes()))}
    elif path.suffix == ".npz":
        arrays = dict(np.load(path, allow_pickle=True))
    else:
        with safe_open(path, "numpy") as file:
            # The package gives NumPy no 8-bit floats.
            arrays = {
                name: None if "F8" in file.get_slice(name).get_dtype() else file.get_tensor(name)
                for name in file.keys()  # noqa: SIM118
            }
            metadata = file.metadata() or {}
    tensors = {name: describe(array) for name, array in arrays.items() if is_ours(array)}
    skipped = sorted(arrays.keys() - tensors.keys())
    return {"tensors": tensors, "metadata": metadata} | ({"skipped": skipped} if skipped else {})


def main(command, *paths):
    if command == "read":
        print(json.dumps([read(Path(path)) for path in paths]))
        return
    good, mixed, bad = (Path(paths[0], name) for name in ["good", "mixed", "bad"])
    for folder in good, mixed, bad:
        folder.mkdir()
    make_npy(good)
    make_collections(good)
    make_spellings(good, mixed)
    make_mixed(mixed)
    make_bad(bad)


main(*sys.argv[1:])
