"""Made-up releases of srt, and stand-ins for where they come from."""
import hashlib
import http.server
import io
import json
import tarfile
import threading
from urllib.parse import unquote

from fakes import program

PACKAGE = "@anthropic-ai/sandbox-runtime"
SETTINGS = {"network": {"allowedDomains": [], "deniedDomains": []},
            "filesystem": {"denyRead": [], "allowWrite": [], "denyWrite": []}}
# What a release puts before the command, and so what it blocks.
OPEN = "bwrap --dev-bind / /"
NO_NETWORK = f"{OPEN} --unshare-net"
NO_PROCESSES = f"{OPEN} --unshare-pid --proc /proc"
NEITHER = f"{NO_PROCESSES} --unshare-net"


def srt_script(prefix, before=""):
    return f'#!/bin/sh\n{before}\nwhile [ "$1" != -- ]; do shift; done; shift\nexec {prefix} "$@"\n'


def manifest(version, name=PACKAGE, **more):
    return {"name": name, "version": version, "bin": {"srt": "cli"}, **more}


class QuickNpm:
    """An npm that copies folders. Release 1.0.N runs the Nth prefix; None won't install."""

    def __init__(self, box, prefixes):
        self.box, self.starts = box, box.runtime / "starts"
        self.calls = box.runtime / "npm-calls"
        self.publish(prefixes)
        program(box, "npm", f"""
            echo "$*" >>{self.calls}
            [ "$1" = view ] && exec cat {box.runtime}/listed
            cp -R "{box.runtime}/published/${{2##*@}}/." .""")

    def publish(self, prefixes):
        versions = [f"1.0.{number}" for number in range(len(prefixes))]
        self.box.write(self.box.runtime / "listed",
                       {"versions": versions[::-1], "dist-tags": {"latest": versions[-1]}})
        for version, prefix in zip(versions, prefixes):
            if prefix is not None:
                self.put(self.box.runtime / f"published/{version}", version, prefix)

    def put(self, root, version, prefix):
        folder = root / "node_modules" / PACKAGE
        self.box.write(folder / "package.json", manifest(version))
        path = self.box.write(folder / "cli", srt_script(prefix, f"echo {version} >>{self.starts}"))
        path.chmod(0o755)
        return path

    @property
    def started(self):
        return self.starts.read_text().split() if self.starts.exists() else []


class Registry(http.server.ThreadingHTTPServer):
    """For the real npm. A download waits for `gate`, and sets `is_asked` first."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.packages, self.tarballs, self.asked = {}, {}, []
        self.gate, self.is_asked = threading.Event(), threading.Event()
        self.gate.set()

    def publish(self, version, files=None, name=PACKAGE, **more):
        about = manifest(version, name, **more)
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as tar:
            for path, text in {"package.json": json.dumps(about), "cli": srt_script(OPEN),
                               **(files or {})}.items():
                entry = tarfile.TarInfo(f"package/{path}")
                entry.size, entry.mode = len(text), 0o755
                tar.addfile(entry, io.BytesIO(text.encode()))
        path = f"/{name}-{version}.tgz"
        self.tarballs[path] = packed.getvalue()
        package = self.packages.setdefault(f"/{name}", {"name": name, "versions": {}, "time": {}})
        package["dist-tags"] = {"latest": version}
        package["time"][version] = "2026-01-02T03:04:05Z"
        package["versions"][version] = {**about, "dist": {
            "tarball": self.url + path, "shasum": hashlib.sha1(self.tarballs[path]).hexdigest()}}

    def handle_error(self, *_):
        """npm may be killed in the middle of an answer."""


class Handler(http.server.BaseHTTPRequestHandler):
    server: Registry

    def do_GET(self):
        path = unquote(self.path)
        self.server.asked.append(path)
        body = self.server.tarballs.get(path)
        if body:
            self.server.is_asked.set()
            self.server.gate.wait(60)
        elif path in self.server.packages:
            body = json.dumps(self.server.packages[path]).encode()
        self.send_response(200 if body else 404)
        self.send_header("content-length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass
