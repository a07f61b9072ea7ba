"""How much memory this process may use. On a class's server, that is a small share of it all."""

from pathlib import Path, PurePosixPath

import psutil

#: Where Linux lists the control groups of this process, and where it keeps their settings.
OWN_GROUPS, GROUP_SETTINGS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def refuse_beyond_limit(size: float, what: str, remedy: str) -> None:
    """Raise a MemoryError if ``size`` bytes are more than this process may use."""
    if size > (limit := memory_limit()):
        raise MemoryError(
            f"{what} needs about {size / 1e9:,.1f} GB, "
            f"but only {limit / 1e9:,.1f} GB of memory can be used here. {remedy}"
        )


def memory_limit() -> int:
    """The computer's memory in bytes, or any lower limit on this process or its container."""
    limits = [psutil.virtual_memory().total, *_container_limits()]
    if hasattr(psutil, "RLIMIT_AS"):
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    return min(limit for limit in limits if limit > 0)


def _container_limits() -> list[int]:
    """The limits of this process's control groups and of those above them."""
    files = []
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []:
        group = PurePosixPath(line.split(":", 2)[2].lstrip("/"))
        for folder in (group, *group.parents):
            files.append(GROUP_SETTINGS / folder / "memory.max")
            files.append(GROUP_SETTINGS / "memory" / folder / "memory.limit_in_bytes")
    texts = [file.read_text().strip() for file in files if file.exists()]
    return [int(text) for text in texts if text.isdigit()]
