"""The HTTP API, one file for each subject. They parse, call the library and render."""
