"""One function a use case. These are the Python API."""
