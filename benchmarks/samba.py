"""The contention test of writers.py, through two sessions with a private Samba on loopback.

It needs smbd, pdbedit, fusermount3 and the packages pyspnego and mfusepy. The client is FUSE with
no caches, so it needs no kernel CIFS: the server decides every create, rename and delete, but no
client cache is put to the test.
"""

import argparse
import errno
import json
import multiprocessing
import os
import pwd
import socket
import stat
import struct
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import harness
import mfusepy
import spnego

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.contention import contend

USER = pwd.getpwuid(os.getuid()).pw_name
# Numbers and layouts are those of [MS-SMB2].
NEGOTIATE, SESSION_SETUP, TREE_CONNECT, CREATE, CLOSE, FLUSH, READ, WRITE, SET_INFO = (
    0,
    1,
    3,
    5,
    6,
    7,
    8,
    9,
    17,
)
MAY_READ, MAY_WRITE, MAY_DELETE, MAY_STAT, MAY_TOUCH = 0x80000000, 0x40000000, 0x10000, 0x80, 0x100
BASIC, RENAME, DISPOSITION = 4, 10, 13
PENDING, MORE_PROCESSING, END_OF_FILE = 0x103, 0xC0000016, 0xC0000011
ERRORS = {
    0xC0000022: errno.EACCES,
    0xC0000034: errno.ENOENT,
    0xC0000035: errno.EEXIST,
    0xC000003A: errno.ENOENT,
    0xC0000043: errno.EBUSY,  # sharing violation
    0xC0000056: errno.ENOENT,  # delete pending; Windows reports it as "access denied"
}
SHARE_ALL = 7
EPOCH = 116444736000000000  # 1970 in SMB's 100 ns ticks


def wide(path: str) -> bytes:
    return path.removeprefix("/").replace("/", "\\").encode("utf-16-le")


class Client(mfusepy.Operations):
    """This is as much SMB 2.1 as an append needs. smbprotocol is too slow for 16 writers."""

    use_ns = True

    def __init__(self, port: int, password: str) -> None:
        self.link = socket.create_connection(("127.0.0.1", port))
        self.sent = self.session = self.tree = 0
        self.files: dict[int, bytes] = {}
        self._call(NEGOTIATE, struct.pack("<HHH6x16s8xH", 36, 1, 1, uuid.uuid4().bytes, 0x210))
        login, challenge = spnego.client(USER, password, protocol="ntlm"), None
        for _ in range(2):
            token = login.step(challenge) or b""
            challenge = self._call(
                SESSION_SETUP, struct.pack("<HxB8xHH8x", 25, 1, 88, len(token)) + token
            )[8:]
        share = wide(r"\\127.0.0.1\vault")
        self._call(TREE_CONNECT, struct.pack("<H2xHH", 9, 72, len(share)) + share)

    def init_with_config(self, conn_info: Any, config: Any) -> None:
        # Without hard_remove, libfuse renames an open file away, and the server cannot refuse.
        config.hard_remove = config.direct_io = 1

    def _call(self, command: int, body: bytes) -> bytes:
        head = struct.pack(
            "<4sHH4xHH8xQ4xIQ16x", b"\xfeSMB", 64, 1, command, 1, self.sent, self.tree, self.session
        )
        self.sent += 1
        self.link.sendall((64 + len(body)).to_bytes(4) + head + body)
        status = PENDING
        while status == PENDING:
            reply = self.link.recv(
                int.from_bytes(self.link.recv(4, socket.MSG_WAITALL)), socket.MSG_WAITALL
            )
            status, tree, self.session = struct.unpack_from("<8xI24xIQ", reply)
        if status not in (0, MORE_PROCESSING, END_OF_FILE):
            raise OSError(ERRORS.get(status, errno.EIO), f"SMB status {status:#x}")
        if command == TREE_CONNECT:
            self.tree = tree
        return b"" if status == END_OF_FILE else reply[64:]

    def _open(self, path: str, access: int, new: bool = False, folder: bool = False) -> int:
        name = wide(path)
        body = struct.pack(
            "<H2xI16xI4xIIIHH8x", 57, 2, access, SHARE_ALL, 2 if new else 1, folder, 120, len(name)
        )
        reply = self._call(CREATE, body + (name or b"\0"))
        self.files[self.sent] = reply
        return self.sent

    def _id(self, fh: int) -> bytes:
        return self.files[fh][64:80]

    def _set(self, path: str, access: int, kind: int, info: bytes) -> None:
        fh = self._open(path, access)
        try:
            self._call(
                SET_INFO,
                struct.pack("<HBBIH6x16s", 33, 1, kind, len(info), 96, self._id(fh)) + info,
            )
        finally:
            self.release(path, fh)

    def getattr(self, path: str | None, fh: int | None = None) -> dict[str, int]:
        if path in ("/", "/.radar"):  # they never change, and every path walk asks
            return {"st_mode": stat.S_IFDIR | 0o700, "st_nlink": 1, "st_uid": os.getuid()}
        asked = self._open(path, MAY_STAT) if path else 0
        ticks, size, attributes = struct.unpack_from("<24xQ16xQI", self.files[asked or fh or 0])
        if asked:
            self.release("", asked)
        mode = (
            stat.S_IFDIR | 0o700
            if attributes & stat.FILE_ATTRIBUTE_DIRECTORY
            else stat.S_IFREG | 0o600
        )
        mtime = (ticks - EPOCH) * 100
        return {
            "st_mode": mode,
            "st_nlink": 1,
            "st_uid": os.getuid(),
            "st_size": size,
            "st_mtime": mtime,
        }

    def open(self, path: str, flags: int) -> int:
        return self._open(path, MAY_READ | (MAY_WRITE if flags & os.O_ACCMODE else 0))

    def create(self, path: str, mode: int, flags: int = 0) -> int:
        return self._open(path, MAY_READ | MAY_WRITE, new=True)

    def read(self, path: str, size: int, offset: int, fh: int) -> bytes:
        return self._call(
            READ, struct.pack("<H2xIQ16s17x", 49, min(size, 65536), offset, self._id(fh))
        )[16:]

    def write(self, path: str, data: bytes, offset: int, fh: int) -> int:
        data = data[:65536]
        reply = self._call(
            WRITE, struct.pack("<HHIQ16s16x", 49, 112, len(data), offset, self._id(fh)) + data
        )
        return int.from_bytes(reply[4:8], "little")

    def fsync(self, path: str, datasync: int, fh: int) -> None:
        self._call(FLUSH, struct.pack("<H6x16s", 24, self._id(fh)))

    def release(self, path: str, fh: int) -> None:
        self._call(CLOSE, struct.pack("<H6x16s", 24, self._id(fh)))
        del self.files[fh]

    def mkdir(self, path: str, mode: int) -> None:
        self.release(path, self._open(path, MAY_STAT, new=True, folder=True))

    def unlink(self, path: str) -> None:
        self._set(path, MAY_DELETE, DISPOSITION, b"\1")

    rmdir = unlink

    def rename(self, old: str, new: str) -> None:
        self._set(old, MAY_DELETE, RENAME, struct.pack("<?15xI", True, len(wide(new))) + wide(new))

    def utimens(self, path: str, times: Any = None) -> None:
        self._set(path, MAY_TOUCH, BASIC, struct.pack("<16xQ16x", time.time_ns() // 100 + EPOCH))


class Fuse(mfusepy.FUSE):
    def rename_fuse_3(self, old: bytes, new: bytes, flags: int) -> int:
        """SMB cannot swap two names, and mfusepy would drop that flag and replace instead."""
        return -errno.EINVAL if flags else super().rename_fuse_3(old, new, flags)


def serve(point: Path, port: int, password: str) -> None:
    uncached = {"attr_timeout": 0, "entry_timeout": 0, "negative_timeout": 0}
    Fuse(Client(port, password), str(point), foreground=True, nothreads=True, **uncached)


def wait(ready: Callable[[], bool], what: str) -> None:
    give_up = time.monotonic() + 20
    while not ready():
        if time.monotonic() > give_up:
            sys.exit(f"{what} did not start")
        time.sleep(0.05)


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def start_samba(stack: ExitStack, state: Path, folder: Path, password: str) -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port: int = free.getsockname()[1]
    state.mkdir()
    places = (
        "private dir",
        "lock directory",
        "state directory",
        "cache directory",
        "pid directory",
        "ncalrpc dir",
    )
    lines = [
        "[global]",
        "server role = standalone server",
        "interfaces = 127.0.0.1",
        "bind interfaces only = yes",
    ]
    lines += [
        f"smb ports = {port}",
        "disable netbios = yes",
        "load printers = no",
        f"log file = {state}/log",
    ]
    lines += [f"{place} = {state}/{place.split()[0]}" for place in places]
    lines += ["[vault]", f"path = {folder}", "read only = no"]
    for place in places:
        (state / place.split()[0]).mkdir(0o755)
    config = state / "smb.conf"
    config.write_text("\n".join(lines) + "\n")
    add = ["pdbedit", "-s", str(config), "-a", "-t", "-u", USER]
    subprocess.run(add, input=f"{password}\n" * 2, text=True, stdout=subprocess.DEVNULL, check=True)
    # smbd signals its whole process group when it ends, so it gets its own.
    argv = ["/usr/sbin/smbd", "-F", "--no-process-group", "-s", str(config), "-l", str(state)]
    server = stack.enter_context(
        subprocess.Popen(argv, stdin=subprocess.DEVNULL, start_new_session=True)
    )
    stack.callback(server.terminate)
    wait(lambda: listening(port), "smbd")
    return port


def mount(stack: ExitStack, point: Path, port: int, password: str) -> Path:
    point.mkdir()
    client = multiprocessing.Process(target=serve, args=(point, port, password))
    client.start()
    stack.callback(client.join)
    stack.callback(client.kill)
    wait(point.is_mount, "the FUSE client")
    stack.callback(subprocess.run, ["fusermount3", "-uz", point])
    return point


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=50)
    args = parser.parse_args()
    with harness.home() as home, ExitStack() as stack:
        os.environ.clear()
        os.environ.update(home.env)
        folder, password = home.folder / "vault", uuid.uuid4().hex
        folder.mkdir()
        port = start_samba(stack, home.folder / "samba", folder, password)
        mounts = [mount(stack, home.folder / name, port, password) for name in ("one", "two")]
        started = time.monotonic()
        problems, acknowledged = contend(folder, mounts, processes=16, each=args.each, kills=5)
        seconds = round(time.monotonic() - started)
    print(
        json.dumps(
            {
                "acknowledged": acknowledged,
                "problems": problems,
                "seconds": seconds,
                "client": "FUSE",
            }
        )
    )
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
