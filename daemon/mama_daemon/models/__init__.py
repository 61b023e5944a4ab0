"""Embedding models: found or fetched by name, and run by ONNX or by sentence-transformers."""

from mama_daemon.models.loading import BACKENDS, DEFAULT_MODEL, load_model
from mama_daemon.models.model import Model, ModelError, Vectors

__all__ = ["BACKENDS", "DEFAULT_MODEL", "Model", "ModelError", "Vectors", "load_model"]
