"""Writes the operator tests that the onnx package generates into a folder."""

import json
import pathlib
import sys
import warnings

import numpy as np
import onnx
from onnx.backend.test.case.node import collect_testcases
from wire import encode, is_ours


def nodes_of(graph):
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from nodes_of(attribute.g)


def as_array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value


def describe(case):
    graph = case.model.graph
    nodes = list(nodes_of(graph))
    types = [value.type for value in [*graph.input, *graph.output]]
    return {
        "name": case.name,
        "operators": sorted({node.op_type for node in nodes}),
        # The share that must pass is counted among these.
        "isCounted": all(node.domain in ("", "ai.onnx") for node in nodes)
        and all(is_ours(each.tensor_type.elem_type) for each in types),
        "rtol": case.rtol,
        "atol": case.atol,
        "sets": [
            [[encode(as_array(value)) for value in side] for side in both]
            for both in case.data_sets
        ],
    }


def main(folder):
    warnings.simplefilter("ignore")
    np.random.seed(0)  # noqa: NPY002 - the cases draw from NumPy's global generator
    cases = collect_testcases()
    for case in cases:
        (folder / f"{case.name}.onnx").write_bytes(case.model.SerializeToString())
    (folder / "cases.json").write_text(json.dumps([describe(case) for case in cases]))


main(pathlib.Path(sys.argv[1]))
