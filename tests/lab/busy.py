"""Makes the lab a busy workstation until standard input closes. Prints a line when it is one.

    busy.py SCALE

At scale 1: 500 processes, 50,000 files in /tmp, TCP listeners on 20 ports from 8000, silent UDP
listeners on 5 from 9000, and 20 Unix sockets, half in $XDG_RUNTIME_DIR and half in /tmp.
"""
import os
import selectors
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Union


def make_files(top: Path, folders: int) -> None:
    for folder in range(folders):
        (top / f"d{folder}").mkdir()
        for file in range(500):
            os.mknod(f"{top}/d{folder}/f{file}")


def listen(kind: socket.SocketKind, address: Union[Path, int]) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX if isinstance(address, Path) else socket.AF_INET, kind)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind(str(address) if isinstance(address, Path) else ("127.0.0.1", address))
    if kind == socket.SOCK_STREAM:
        listener.listen(128)
    return listener


def serve(listeners: list[socket.socket]) -> None:
    selector = selectors.DefaultSelector()
    selector.register(sys.stdin, selectors.EVENT_READ)
    for listener in listeners:
        selector.register(listener, selectors.EVENT_READ, listener)
    print("busy", flush=True)
    while True:
        for key, _ in selector.select():
            if key.data is None:
                return
            if key.data.type == socket.SOCK_STREAM:
                key.data.accept()[0].close()
            else:
                key.data.recv(1)


def main(scale: int) -> None:
    folders = [Path("/tmp/busy"), Path(os.environ["XDG_RUNTIME_DIR"], "busy")]
    with ExitStack() as undo:
        for folder in folders:
            folder.mkdir()
            undo.callback(shutil.rmtree, folder)
        make_files(folders[0], 100 * scale)
        for _ in range(500 * scale):
            sleeper = undo.enter_context(subprocess.Popen(["sleep", "3600"]))
            undo.callback(sleeper.kill)
        listeners = [listen(socket.SOCK_STREAM, 8000 + i) for i in range(20 * scale)]
        listeners += [listen(socket.SOCK_DGRAM, 9000 + i) for i in range(5 * scale)]
        listeners += [listen(socket.SOCK_STREAM, folders[i % 2] / f"svc{i}.sock")
                      for i in range(20 * scale)]
        serve(listeners)


if __name__ == "__main__":
    if socket.gethostname() != "sandgauge-lab":
        sys.exit("busy.py runs only in the lab")
    main(int(sys.argv[1]))
