"""The far side of `opconform export`: runs a corpus with nothing but onnx and onnxruntime.

python run_corpus.py CORPUS OUTPUTS
"""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel

corpus, outputs = map(Path, sys.argv[1:])
onnxruntime.set_default_logger_severity(4)
for check in json.loads((corpus / "manifest.json").read_text())["checks"]:
    if "folder" not in check:
        continue
    source, target = corpus / check["folder"], outputs / check["folder"]
    target.mkdir(parents=True, exist_ok=True)
    tensors = [
        onnx.load_tensor(source / f"test_data_set_0/input_{i}.pb") for i in range(len(check["inputs"]))
    ]
    if check["about"]["dtype"] == "bfloat16":
        (target / "status.txt").write_text("unsupported: InferenceSession.run takes no bfloat16")
        continue
    try:
        session = onnxruntime.InferenceSession(source / "model.onnx")
        results = session.run(None, {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in tensors})
    except NoKernel as error:
        (target / "status.txt").write_text(f"unsupported: {error}")
    except Exception as error:
        (target / "status.txt").write_text(f"rejected: {error}")
    else:
        for i, result in enumerate(results):
            onnx.save_tensor(onnx.numpy_helper.from_array(result), target / f"output_{i}.pb")
