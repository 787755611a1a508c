"""Models on disk: the one file format, the cache, downloads and ONNX sessions."""
