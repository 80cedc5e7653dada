"""A release's npm packages, published by the workflow's script to a registry on the loopback."""
import base64
import json
import os
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import CHECKOUT, TOOLS

TOKEN = "made-up-token"


class Registry(BaseHTTPRequestHandler):
    def answer(self, status, body=b"{}"):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        body = self.server.files.get(self.path)
        self.answer(200, body) if body else self.answer(404)

    def do_PUT(self):
        package = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {TOKEN}" or self.path in self.server.files:
            return self.answer(403)
        for name, attachment in package.pop("_attachments").items():
            self.server.files[f"{self.path}/-/{name}"] = base64.b64decode(attachment["data"])
        self.server.files[self.path] = json.dumps(package).encode()
        self.server.published.append(package["name"])
        self.answer(201)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def registry():
    with ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server, \
            tempfile.TemporaryDirectory() as home:
        server.files, server.published = {}, []
        server.npmrc = (f"registry=http://127.0.0.1:{server.server_port}/\n"
                        "audit=false\nfund=false\nupdate-notifier=false\n")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with open(f"{home}/.npmrc", "w") as npmrc:
            npmrc.write(server.npmrc)
        env = {"HOME": home, "NPM_TOKEN": TOKEN,
               "PATH": f"{TOOLS}/nodejs-22/bin:{os.environ['PATH']}"}
        subprocess.run(["scripts/ci/publish-npm"], cwd=CHECKOUT, env=env, check=True)
        yield server
        server.shutdown()


@pytest.fixture
def user(box):
    """Someone with Node, and with Claude Code, whose sandbox hides one secret and not another."""
    box.env["PATH"] = f"{TOOLS}/nodejs-22/bin:{TOOLS}/agents/node_modules/.bin:{box.env['PATH']}"
    for name in ".ssh/id_work", ".kube/config":
        box.write(f"../{name}", "made-up")
    box.write("../.claude/settings.json",
              {"sandbox": {"enabled": True, "filesystem": {"denyRead": ["~/.ssh"]}}})
    return box
