"""glibc hands large arrays back to the system as they are freed, and pays to get them again."""

import ctypes
import platform

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # mallopt's names for them


def keep_freed_memory(megabytes: int = 1024) -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(TRIM_THRESHOLD, megabytes << 20)
        ctypes.CDLL(None).mallopt(MMAP_THRESHOLD, megabytes << 19)
