"""The data folder: the archive, the recordings and recovery after a crash."""
