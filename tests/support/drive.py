"""A folder behind FUSE with no caches: a network drive that can be slow, stall or refuse.

Run as a script: drive.py FOLDER MOUNTPOINT SECONDS_PER_OPERATION CONTROL_FOLDER
"""

import errno
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path


class Mount:
    def __init__(self, folder, point, delay=0.0):
        self.path = point
        self.control = point.with_name(point.name + "-control")
        point.mkdir()
        self.control.mkdir()
        self.server = subprocess.Popen(
            [sys.executable, __file__, folder, point, str(delay), self.control]
        )
        while not os.path.ismount(point):
            if self.server.poll() is not None:
                raise OSError("FUSE cannot mount here")
            time.sleep(0.02)

    def set(self, fault, on=True):
        """`stall`, `read-only`, `full`, or `broken`, which fails every name that ends so."""
        (self.control / fault).touch() if on else (self.control / fault).unlink(missing_ok=True)

    def close(self):
        self.set("stall", False)
        subprocess.run(["fusermount3", "-uz", self.path], check=False)
        self.server.kill()
        self.server.wait()


class Drives:
    def __init__(self, folder):
        self.folder, self.mounts = folder, []

    def mount(self, folder, delay=0.0):
        import pytest

        if not (shutil.which("fusermount3") and os.access("/dev/fuse", os.R_OK | os.W_OK)):
            pytest.skip("FUSE is missing: it needs fusermount3 and /dev/fuse")
        try:
            self.mounts.append(Mount(folder, self.folder / f"mount{len(self.mounts)}", delay))
        except OSError as error:
            pytest.skip(str(error))
        return self.mounts[-1]

    def close(self):
        for mount in self.mounts:
            mount.close()


def serve(root, point, delay, control):
    import mfusepy

    def real(path, writing=False):
        time.sleep(delay)
        give_up = time.monotonic() + 60
        while (control / "stall").exists() and time.monotonic() < give_up:
            time.sleep(0.02)
        if path.endswith("broken") and (control / "broken").exists():
            raise OSError(errno.EIO, "broken")
        if writing and (control / "read-only").exists():
            raise OSError(errno.EROFS, "read-only")
        return root + path

    class Drive(mfusepy.Operations):
        use_ns = True

        def getattr(self, path, fh=None):
            stat = os.fstat(fh) if fh else os.lstat(real(path))
            times = {f"st_{kind}time": getattr(stat, f"st_{kind}time_ns") for kind in "amc"}
            return times | {
                f"st_{key}": getattr(stat, f"st_{key}")
                for key in ("mode", "nlink", "size", "uid", "gid")
            }

        def readdir(self, path, fh):
            return [".", "..", *os.listdir(real(path))]

        def open(self, path, flags):
            return os.open(real(path, flags & os.O_ACCMODE), flags & ~os.O_APPEND)

        def create(self, path, mode, flags=None):
            return os.open(real(path, True), os.O_RDWR | os.O_CREAT | os.O_EXCL, mode)

        def read(self, path, size, offset, fh):
            real("")
            return os.pread(fh, size, offset)

        def write(self, path, data, offset, fh):
            if (control / "full").exists():
                raise OSError(errno.ENOSPC, "full")
            return os.pwrite(fh, data, offset)

        def release(self, path, fh):
            return os.close(fh) or 0

        def truncate(self, path, length, fh=None):
            return os.truncate(fh or real(path, True), length) or 0

        def rename(self, old, new):
            return os.rename(real(old, True), root + new) or 0

        def utimens(self, path, times=None):
            return os.utime(real(path, True), **({"ns": times} if times else {})) or 0

        def unlink(self, path):
            return os.unlink(real(path, True)) or 0

        def mkdir(self, path, mode):
            return os.mkdir(real(path, True), mode) or 0

        def rmdir(self, path):
            return os.rmdir(real(path, True)) or 0

        def chmod(self, path, mode):
            return os.chmod(real(path, True), mode) or 0

    class Fuse(mfusepy.FUSE):
        def rename_fuse_3(self, old, new, flags):
            """Network drives cannot swap, and mfusepy would drop that flag and replace."""
            return -errno.EINVAL if flags else super().rename_fuse_3(old, new, flags)

    Fuse(Drive(), point, foreground=True, attr_timeout=0, entry_timeout=0, negative_timeout=0)


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], float(sys.argv[3]), Path(sys.argv[4]))
