"""Replies as the `plan` in the query says, and tells at /seen what it has received. See ../traffic.ts."""
import base64
import hashlib
import json
import re
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

seen = []


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    turn = 0

    def log_message(self, *_):
        pass

    def read_body(self):
        if self.headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0))), []
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        lines = iter(self.rfile.readline, b"\r\n")
        return body, [line.decode("latin1")[:-2].split(": ", 1) for line in lines]

    def tell_seen(self):
        text = json.dumps(seen).encode()
        seen.clear()
        self.send_response(200)
        self.send_header("Content-Length", len(text))
        self.end_headers()
        self.wfile.write(text)

    def serve(self):
        if self.path == "/seen":
            return self.tell_seen()
        self.turn += 1
        body, trailers = self.read_body()
        digest = hashlib.sha1(body).hexdigest()
        seen.append(dict(line=self.requestline, turn=self.turn, headers=self.headers.items(), body=digest, trailers=trailers))
        self.reply(json.loads(base64.urlsafe_b64decode(re.search(r"plan=([\w-]+)", self.path)[1] + "==")))

    def reply(self, plan):
        body = (plan["piece"] * plan["times"]).encode("latin1")
        if plan["hints"]:
            self.send_response_only(102)
            self.end_headers()
        self.send_response(plan["status"], plan["reason"])
        if plan["framing"] == "length":
            self.send_header("Content-Length", len(body))
        for name, value in plan["headers"]:
            self.send_header(name, value)
        self.send_header("Location", f"http://{self.headers['host']}/orders/7")
        has_body = self.command != "HEAD" and plan["status"] not in (204, 304)
        if plan["framing"] == "chunked" and has_body:
            self.send_header("Transfer-Encoding", "chunked")
        if plan["framing"] == "close":
            self.send_header("Connection", "close")
        self.end_headers()
        if has_body:
            self.write_body(plan, body)

    def write_body(self, plan, body):
        is_cut = plan["isCut"] and len(body) > 1
        part = body[: len(body) // 2] if is_cut else body
        is_chunked = plan["framing"] == "chunked"
        self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part) if is_chunked and part else part)
        if is_cut:
            time.sleep(0.02)
            self.close_connection = True
        elif is_chunked:
            lines = "".join(f"{name}: {value}\r\n" for name, value in plan["trailers"])
            self.wfile.write(f"0\r\n{lines}\r\n".encode("latin1"))

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_PROPFIND = serve


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
