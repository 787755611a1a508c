"""ONNX Runtime sessions, set up one way for every model."""

from pathlib import Path

import onnxruntime

from brogue.errors import BrogueError


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Shapes change with every clip, so a planned memory pattern would never be reused.
    options.enable_mem_pattern = False
    # Idle workers of one session must not spin while the next session runs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Without VNNI, x86's fast int8 kernel saturates; this picks the exact one there alone.
    options.add_session_config_entry("session.x64quantprecision", "1")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # The runtime's errors share no narrower base class.
        raise BrogueError(
            f"{path} is damaged ({type(error).__name__}). "
            f"Delete the folder {path.parent} and run again to rebuild it."
        ) from error
