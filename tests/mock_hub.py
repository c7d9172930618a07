"""A model hub on loopback, which records all that it is sent."""

import hashlib
import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

COMMIT = "0123456789" * 4


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.offered = {}  # a folder for each name
        self.private = set()
        self.status = None  # for every answer, in place of the right one
        self.delay = 0
        self.requests = []  # each a path and its headers

    @property
    def asked_for(self):
        return [path[12:] for path, _ in self.requests if path.startswith("/api/models/")]


@contextmanager
def serve_hub(monkeypatch, cache):
    """Points the hub's client at a new mock, and gives it an empty cache."""
    with MockHub() as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        settings = {
            "ENDPOINT": hub.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(cache / "hub"),
            "AGENT_HARNESSES_PATH": str(cache / "agents.json"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": False,
            "HF_HUB_DISABLE_XET": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("HF_TOKEN", "hf_made_up")
        monkeypatch.setenv("SARTOR_CACHE", str(cache / "sartor"))
        yield hub
        hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, headers = self.server, {name.lower(): value for name, value in self.headers.items()}
        hub.requests.append((self.path, headers))
        time.sleep(hub.delay)
        name, file = re.fullmatch(
            r"(?:/api/models)?/(.*?)(?:/resolve/\w+/(.*))?", self.path
        ).groups()
        if hub.status:
            self._answer(hub.status)
        elif name not in hub.offered or (name in hub.private and "authorization" not in headers):
            self._answer(401)  # as the real one does, so as not to give private names away
        elif file:
            content = (hub.offered[name] / file).read_bytes()
            digest = hashlib.sha256(content).hexdigest()
            xet = {"X-Xet-Hash": digest, "X-Xet-Refresh-Route": f"{hub.url}/api/xet"}
            self._answer(200, content, {"ETag": f'"{digest}"', "X-Repo-Commit": COMMIT, **xet})
        else:
            files = [*(path.name for path in hub.offered[name].iterdir()), "pytorch_model.bin"]
            listing = {"id": name, "sha": COMMIT, "siblings": [{"rfilename": f} for f in files]}
            self._answer(200, json.dumps(listing).encode())

    def do_HEAD(self):
        self.do_GET()

    def _answer(self, status, content=b"", headers=None):
        with suppress(ConnectionError):  # the client has lost patience
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **(headers or {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content if self.command == "GET" else b"")

    def log_message(self, *arguments):
        pass
