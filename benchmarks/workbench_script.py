"""Times search pages from a warm `lmsql serve`, each for a phrase that it has not been asked."""

import argparse
import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

parser = argparse.ArgumentParser()
parser.add_argument("extent")
parser.add_argument("phrases", nargs="+")
parser.add_argument("--warehouse", default="warehouse")
parser.add_argument("--warm-on", default="text")
options = parser.parse_args()
PANELS = ["/counts", "/trend", "/collocates"] if options.extent == "whole" else []
command = [sys.executable, "-m", "lmsql", "serve", "--port", "0", "--no-browser"]
command += ["--warehouse", options.warehouse]


def finished(path: str, **query: str) -> str:
    """As the page's script does, it asks until the work is done."""
    connection.request("GET", f"{path}?{address.query}&{urlencode(query)}")
    html = connection.getresponse().read().decode()
    job = re.search(r'data-job="([^"]+)"', html)
    return finished(f"{job[1]}/state") if job else html


def last_count(text: str, phrases: list[str]) -> int:
    for phrase in phrases:
        page, *panels = (finished(f"/search{each}", text=text, q=phrase) for each in ["", *PANELS])
        assert all("Command and SQL" in each for each in (page, *panels))
    return int(re.findall(r"([\d,]+) match", page)[0].replace(",", ""))


with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        assert server.stdout
        address = urlsplit(server.stdout.readline().strip())
        connection = HTTPConnection(address.netloc)
        last_count(options.warm_on, ["night", "a man", "water"])
        started = time.perf_counter()
        matches = last_count("text", options.phrases)
        print(json.dumps({"seconds": time.perf_counter() - started, "matches": matches}))
    finally:
        server.terminate()
