"""The most memory that this process has held, which each system tells in its own way."""

import sys
from pathlib import Path

from cardref.storage.disk import MB

if sys.platform == "win32":
    import psutil

    def peak_mb() -> int:
        return int(psutil.Process().memory_info().peak_wset) // MB

elif sys.platform == "darwin":
    import resource

    def peak_mb() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // MB

else:

    def peak_mb() -> int:
        """Linux's `getrusage` would give the peak of the process that started this one, if that was higher."""
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 // MB
