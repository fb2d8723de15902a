"""What onnxruntime gives for real models: python onnx_outputs.py FOLDER, whose N.npz hold the feeds."""

import json
import pathlib
import sys

import numpy as np
import onnxruntime

folder = pathlib.Path(sys.argv[1])
options = onnxruntime.SessionOptions()
options.log_severity_level = 3
# Or its products of bytes saturate on x86 processors without VNNI.
options.add_session_config_entry("session.x64quantprecision", "1")
for i, file in enumerate(json.loads((folder / "files.json").read_text())):
    session = onnxruntime.InferenceSession(file, options)
    results = session.run(None, dict(np.load(folder / f"{i}.npz")))
    names = [output.name for output in session.get_outputs()]
    np.savez(folder / f"{i}.out.npz", **dict(zip(names, results, strict=True)))
