"""The most memory that this process has held, which each system tells in its own way."""

import sys

if sys.platform == "win32":
    import psutil

    def peak_mb() -> int:
        return int(psutil.Process().memory_info().peak_wset) // 2**20

else:
    import resource

    def peak_mb() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
