"""Finds and reads cards, and turns frames of a table into sightings."""

import os

# Otherwise onnxruntime stores a device identifier as it is imported, and reports to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
