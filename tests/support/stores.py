"""Stores on this machine: S3, a web server, and Hugging Face's hub."""

import json
import logging
import os
import ssl
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest

SECRET = "made-up-secret"


@contextmanager
def s3_server():
    """A client of it, and the variables that lead only there."""
    boto3, moto = pytest.importorskip("boto3"), pytest.importorskip("moto.server")
    pytest.importorskip("s3fs")
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": "*",
    }
    try:
        with pytest.MonkeyPatch.context() as patch:
            for name in [each for each in os.environ if each.startswith(("AWS_", "FSSPEC_"))]:
                patch.delenv(name)
            for name, value in variables.items():
                patch.setenv(name, value)
            yield boto3.Session().client("s3")
    finally:
        server.stop()


def upload(client, folder, bucket):
    client.create_bucket(Bucket=bucket)
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        key = path.relative_to(folder).as_posix()
        client.put_object(Bucket=bucket, Key=key, Body=path.read_bytes())


class Site(SimpleHTTPRequestHandler):
    """Serves a folder, with pages that list it. The server's `refusal` may give a status."""

    def send_head(self):
        self.server.requests.append(self.path)
        if status := self.server.refusal(self):
            return self.send_error(status)
        return super().send_head()

    def log_message(self, *_):
        pass


class Hub(Site):
    """Serves the folder as the data set `ann/tea`, to the holder of a token."""

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        if self.headers["Authorization"] != f"Bearer {SECRET}":
            return self.send_error(401)
        if "/resolve/main/" in path:
            self.path = path.partition("/resolve/main")[2]
            return super().do_GET()
        answer, folder = {"id": "ann/tea"}, self.server.folder
        if "/tree/main" in path:
            top = folder / path.partition("/tree/main")[2].strip("/")
            listed = top.rglob("*") if "recursive=true" in self.path.lower() else top.iterdir()
            answer = [self._about(each) for each in listed]
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(json.dumps(answer).encode())

    def _about(self, path):
        kind, name = "file" if path.is_file() else "directory", path.relative_to(self.server.folder)
        return {"type": kind, "path": name.as_posix(), "size": path.stat().st_size, "oid": "0"}


@contextmanager
def serving(folder, handler=Site, authority=None):
    """Over HTTPS, if it has an authority of trustme's."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        if authority:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert("127.0.0.1").configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.folder, server.requests, server.refusal = folder, [], lambda _: None
        server.url = f"http{'s' * bool(authority)}://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
