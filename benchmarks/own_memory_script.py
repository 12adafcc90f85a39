"""Runs a command on Linux, and prints the peak of its memory that is not mapped from files."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

peak = 0
with subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL) as process:
    while process.poll() is None:
        if found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak = max(peak, int(found[1]) * 1024)
        time.sleep(0.02)
print(json.dumps({"own MB": peak // 10**6}))
sys.exit(process.returncode)
