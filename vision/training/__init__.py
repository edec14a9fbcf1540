"""Rebuilds the shipped models from generated pictures. Only `fit`, `nets` and `lessons` need PyTorch."""
