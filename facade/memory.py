"""glibc hands large arrays back to the system as they are freed, and pays to get them again."""

import ctypes
import platform

TRIM_THRESHOLD, MMAP_THRESHOLD, ARENA_MAX = -1, -3, -8  # mallopt's names for them


def keep_freed_memory(megabytes: int = 1024) -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(TRIM_THRESHOLD, megabytes << 20)
        ctypes.CDLL(None).mallopt(MMAP_THRESHOLD, megabytes << 19)
        ctypes.CDLL(None).mallopt(ARENA_MAX, 1)  # a thread's own arena would still hand them back
