"""Turns a published Whisper checkpoint into int8 ONNX graphs, once."""
