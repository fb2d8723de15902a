"""What onnxruntime gives for real models: python onnx_outputs.py FOLDER, whose N.npz are feeds."""

import json
import pathlib
import sys

import numpy as np
import onnx
import onnxruntime

folder = pathlib.Path(sys.argv[1])
Level = onnxruntime.GraphOptimizationLevel


def run(model, feeds, level=Level.ORT_ENABLE_ALL):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.graph_optimization_level = level
    # Or its products of bytes saturate on x86 processors without VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(model, options)
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, feeds), strict=True))


def run_in_stretches(i, file, feeds):
    """Writes a model that gives each activation before it is quantised, and takes the right one."""
    model = onnx.load(file)
    cuts = [node for node in model.graph.node if node.op_type == "DynamicQuantizeLinear"]
    names = dict.fromkeys(node.input[0] for node in cuts if node.input[0] not in feeds)

    def floats(name):
        return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)

    model.graph.output.extend(map(floats, names))
    results = run(model.SerializeToString(), feeds)
    model.graph.input.extend(floats(f"{name}.given") for name in names)
    for node in cuts:
        if node.input[0] in names:
            node.input[0] += ".given"
    onnx.save(model, folder / f"{i}.onnx")
    np.savez(folder / f"{i}.npz", **feeds, **{f"{name}.given": results[name] for name in names})
    return results


for i, (file, is_chaotic, has_two_answers) in enumerate(
    json.loads((folder / "files.json").read_text())
):
    feeds = dict(np.load(folder / f"{i}.npz"))
    results = run_in_stretches(i, file, feeds) if is_chaotic else run(file, feeds)
    np.savez(folder / f"{i}.out.npz", **results)
    if has_two_answers:
        np.savez(folder / f"{i}.other.npz", **run(file, feeds, Level.ORT_DISABLE_ALL))
