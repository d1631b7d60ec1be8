"""The probe that says whether the tests can have Redis in Docker."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.waiting import free_port


class Engine(BaseHTTPRequestHandler):
    def do_GET(self):
        body = "OK" if self.path.endswith("/_ping") else json.dumps({"ApiVersion": "1.44"})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())


def probe(port, root, home):
    code = "from tests.support.redis_server import *; raise SystemExit(not docker_answers())"
    command = [sys.executable, "-c", code]
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "DOCKER_HOST": f"tcp://127.0.0.1:{port}"}
    return subprocess.run(command, cwd=root, env=env).returncode


def test_the_probe_exits_0_only_if_an_engine_answers(pytestconfig, tmp_path):
    assert probe(free_port(), pytestconfig.rootpath, tmp_path) == 1
    with ThreadingHTTPServer(("127.0.0.1", 0), Engine) as engine:
        threading.Thread(target=engine.serve_forever).start()
        try:
            assert probe(engine.server_port, pytestconfig.rootpath, tmp_path) == 0
        finally:
            engine.shutdown()
