"""Answers with onnxruntime, for models in ONNX's text format. Reads and writes JSON."""

import base64
import json
import sys

import onnx
import onnxruntime
from wire import decode, encode


def answer(case):
    model = onnx.parser.parse_model(case["text"])
    for name, payload in case["weights"].items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(decode(payload), name))
    data = model.SerializeToString()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = case["feeds"] and onnxruntime.InferenceSession(data, options)
    feeds = [{name: decode(value) for name, value in each.items()} for each in case["feeds"]]
    results = [encode(session.run(None, each)) for each in feeds]
    return {"model": base64.b64encode(data).decode(), "results": results}


def attempt(case):
    try:
        return answer(case)
    except Exception as error:
        return {"error": str(error)}


json.dump([attempt(case) for case in json.load(sys.stdin)], sys.stdout)
