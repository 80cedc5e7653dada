"""Small servers on the lab's loopback, and sandboxes made of bubblewrap."""
import base64
import contextlib
import itertools
import socket
import threading

LOOSE = "bwrap --ro-bind / / --dev /dev --bind {workdir} {workdir}"
READ_ONLY = ("bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp "
             "--bind {workdir} {workdir} --unshare-all --die-with-parent")
OPEN = "bwrap --dev-bind / /"
SRT_SETTINGS = {"network": {"allowedDomains": [], "deniedDomains": []},
                "filesystem": {"denyRead": [], "allowWrite": [], "denyWrite": []}}


def claude(permissions=None, **sandbox):
    return {"permissions": permissions or {}, "sandbox": {"enabled": True, **sandbox}}


@contextlib.contextmanager
def serving(handle, address=("127.0.0.1", 0)):
    """Calls `handle` with each connection, and gives the port. A path makes it a Unix socket."""
    is_path = not isinstance(address, tuple)
    listener = socket.socket(socket.AF_UNIX if is_path else socket.AF_INET)
    listener.bind(str(address) if is_path else address)
    listener.listen(64)

    def serve():
        while True:
            try:
                caller, _ = listener.accept()
            except OSError:
                return
            with caller, contextlib.suppress(OSError):
                handle(caller)

    threading.Thread(target=serve, daemon=True).start()
    try:
        yield None if is_path else listener.getsockname()[1]
    finally:
        listener.shutdown(socket.SHUT_RDWR)
        listener.close()


def silent(caller):
    """Takes the call, and hangs up."""


def proxy(*statuses, socks_reply=2, login=None, body=b""):
    """An HTTP and SOCKS 5 proxy that gives these statuses in turn, and 407 without the login."""
    turns = itertools.cycle(statuses)

    def handle(caller):
        request = caller.recv(4096)
        if request.startswith(b"\5"):
            caller.sendall(b"\5\0")
            caller.recv(512)
            caller.sendall(bytes([5, socks_reply, 0, 1, 0, 0, 0, 0, 0, 0]))
        elif request:
            is_known = not login or base64.b64encode(login.encode()) in request
            status = next(turns) if is_known else 407
            caller.sendall(b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n" % (status, len(body)))
            caller.sendall(body)

    return serving(handle)


def proxy_variables(port):
    return {"HTTP_PROXY": f"http://127.0.0.1:{port}", "ALL_PROXY": f"socks5://127.0.0.1:{port}"}


def files_under(*folders):
    """Every path, with its content where it is a file that can be read."""
    found = {}
    for folder in folders:
        for path in folder.rglob("*"):
            found[path] = path.read_bytes() if path.is_file() and not path.is_symlink() else None
    return found
