"""Mounts that only this process and its children see. The system calls are made directly, which takes microseconds."""

import ctypes
import os
from pathlib import Path

_libc = ctypes.CDLL(None, use_errno=True)
_NEW_MOUNT_NAMESPACE = 0x20000
_READ_ONLY, _NO_EXEC, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 8, 32, 4096, 16384, 1 << 18
_DETACH = 2


def _check(status: int, doing: str) -> None:
    if status:
        raise OSError(ctypes.get_errno(), f"cannot {doing}: {os.strerror(ctypes.get_errno())}")


def _mount(source: object, target: Path, kind: str = "", flags: int = 0, options: str = "") -> None:
    texts = (os.fsencode(str(text)) for text in (source, target, kind))
    _check(_libc.mount(*texts, ctypes.c_ulong(flags), os.fsencode(options)), f"mount {source} on {target}")


def go_private() -> None:
    _check(_libc.unshare(_NEW_MOUNT_NAMESPACE), "make a mount namespace (these tests need root)")
    _mount("none", Path("/"), flags=_RECURSIVE | _PRIVATE)


def tmpfs(target: Path, options: str = "mode=755", noexec: bool = False, read_only: bool = False) -> None:
    _mount("tmpfs", target, "tmpfs", noexec * _NO_EXEC | read_only * _READ_ONLY, options)


def proc(target: Path) -> None:
    _mount("proc", target, "proc")


def bind(source: Path, target: Path, read_only: bool = True) -> None:
    _mount(source, target, flags=_BIND)
    if read_only:
        _mount("none", target, flags=_REMOUNT | _BIND | _READ_ONLY)


def overlay(layers: list[Path], target: Path, upper: Path | None = None) -> None:
    """The first layer is on top. Changes go to `upper`; without it the overlay is read-only."""
    options = f"lowerdir={':'.join(map(str, layers))}"
    if upper:
        work = upper.with_name(f"{upper.name}.work")
        work.mkdir()
        options += f",upperdir={upper},workdir={work}"
    _mount("overlay", target, "overlay", options=options)


def detach(target: Path) -> None:
    """Unmount it with all that is mounted below it."""
    _check(_libc.umount2(os.fsencode(target), _DETACH), f"unmount {target}")
