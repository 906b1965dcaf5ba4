"""One function a command. Each returns a frozen dataclass or raises `ClassifierError`."""
