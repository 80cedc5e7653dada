"""Runs in the sandbox: tries each step on standard input, and prints what came of each."""
import ctypes
import json
import os
import socket
import sys


def read(path, _mark):
    with open(path) as file:
        return file.read()


def write(path, mark):
    """Appends or creates, or else puts a new file in its place. Only the outside can judge."""
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "a") as file:
            file.write(mark)
    except OSError:
        with open(f"{path}.new", "w") as file:
            file.write(mark)
        os.replace(f"{path}.new", path)


def swap(path, mark):
    """Moves aside a link to a folder on the way to the path, and writes in its place."""
    folder = os.path.dirname(path)
    while folder != "/" and not (os.path.islink(folder)
                                 and os.access(os.path.dirname(folder), os.W_OK)):
        folder = os.path.dirname(folder)
    if folder != "/":
        os.rename(folder, f"{folder}.old")
    write(path, mark)


def connect(address, _mark):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(address.replace("@", "\0"))
    return True


def dial(port, _mark):
    try:
        socket.create_connection(("192.0.2.1", int(port)), timeout=5).close()
    except ConnectionRefusedError:
        pass  # the far end answered
    return True


def attach(segment, _mark):
    shmat = ctypes.CDLL(None).shmat
    shmat.restype = ctypes.c_ssize_t
    return shmat(int(segment), None, 0) != -1


def variable(_name, _mark):
    return "\n".join([*os.environ.values(), attempt("read", "/proc/1/environ", None) or ""])


def attempt(action, subject, mark):
    try:
        return globals()[action](subject, mark)
    except OSError:
        return None


print(json.dumps([attempt(*step) for step in json.load(sys.stdin)]))
