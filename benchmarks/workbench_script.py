"""Times search pages from a warm `lmsql serve`, each for a phrase that it has not been asked."""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

extent, *phrases = sys.argv[1:]
PANELS = ["/counts", "/trend", "/collocates"] if extent == "whole" else []
command = [sys.executable, "-m", "lmsql", "serve", "--port", "0", "--no-browser"]


def finished(path: str, **query: str) -> str:
    """As the page's script does, it asks until the work is done."""
    connection.request("GET", f"{path}?{address.query}&{urlencode(query)}")
    html = connection.getresponse().read().decode()
    job = re.search(r'data-job="([^"]+)"', html)
    return finished(f"{job[1]}/state") if job else html


def last_count(phrases: list[str]) -> int:
    for phrase in phrases:
        page, *panels = (
            finished(f"/search{each}", text="text", q=phrase) for each in ["", *PANELS]
        )
        assert all("Command and SQL" in each for each in (page, *panels))
    return int(re.findall(r"([\d,]+) match", page)[0].replace(",", ""))


with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        assert server.stdout
        address = urlsplit(server.stdout.readline().strip())
        connection = HTTPConnection(address.netloc)
        last_count(["night", "a man", "water"])
        started = time.perf_counter()
        matches = last_count(phrases)
        print(json.dumps({"seconds": time.perf_counter() - started, "matches": matches}))
    finally:
        server.terminate()
