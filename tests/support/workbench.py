"""A real `lmsql serve` on a free port, and a plain client for it."""

import html
import json
import re
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import programs

# A query that runs until it is stopped.
ENDLESS = "select max(hash(range)) from range(1000000000000000)"


@dataclass
class Answer:
    status: int
    headers: dict
    body: bytes

    @property
    def html(self):
        return self.body.decode()

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())

    @property
    def job(self):
        found = re.search(r'data-job="([^"]+)"', self.html)
        return found and found[1]

    def link(self, having):
        return re.search(rf'href="([^"]*{re.escape(having)}[^"]*)"', self.html)[1]

    @property
    def yes(self):
        """What confirms its question."""
        return html.unescape(re.search(r'name="confirmed" value="([^"]*)"', self.html)[1])

    @property
    def marked(self):
        """The fields that its refusal marks."""
        return json.loads(re.search(r"data-fields='([^']*)'", self.html)[1])


class Server:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        assert self.address, process.stderr.read()
        parts = urlsplit(self.address)
        self.host, self.port, self.key = parts.netloc, parts.port, parts.query.partition("=")[2]
        self.origin = f"http://{self.host}"

    def send(self, method, path, body=None, headers=(), secret=True):
        """Always to this server, whatever the headers say."""
        if secret and "key=" not in path:
            path += f"{'&' if '?' in path else '?'}key={self.key}"
        connection = HTTPConnection(self.host, timeout=60)
        try:
            connection.request(method, path, body, dict(headers))
            answer = connection.getresponse()
            return Answer(answer.status, dict(answer.headers), answer.read())
        finally:
            connection.close()

    def start(self, path, **query):
        return self.send("GET", f"{path}?{urlencode(query)}")

    def get(self, path, **query):
        """A page or panel, once its work is done."""
        return self.open(f"{path}?{urlencode(query)}")

    def open(self, address):
        answer = self.send("GET", html.unescape(address))
        while answer.job:
            answer = self.send("GET", f"{answer.job}/state")
        return answer

    def post(self, form, files=(), **fields):
        parts = [(f'name="{name}"', value.encode()) for name, value in fields.items()]
        parts += [(f'name="files"; filename="{name}"', content) for name, content in files]
        body = b"".join(
            f"--edge\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode() + value + b"\r\n"
            for names, value in parts
        )
        kind = {"Content-Type": "multipart/form-data; boundary=edge"}
        return self.send("POST", f"/change/{form}", body + b"--edge--\r\n", kind)

    def change(self, form, files=(), **fields):
        """Its report, its question or its refusal."""
        answer = self.post(form, files, **fields)
        return (
            self.get(urlsplit(answer.headers["location"]).path) if answer.status == 303 else answer
        )

    def confirm(self, form, files=(), **fields):
        return self.change(form, files, **fields, confirmed=self.change(form, files, **fields).yes)


@contextmanager
def serving(db, *arguments, **options):
    process = programs.start(db, "serve", "--port", "0", "--no-browser", *arguments, **options)
    try:
        yield Server(process)
    finally:
        process.terminate()
        programs.finish(process)
