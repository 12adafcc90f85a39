"""A billion tokens through `add`, `train` and `perplexity`: their time, memory and disk."""

import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Settings
from benchmarks.inputs import HeldOut, tokenized_library
from benchmarks.perplexity import lmsql_side
from benchmarks.processes import run

SCRIPT = Path(__file__).with_name("billion_script.py")


def report(settings: Settings) -> Iterator[str]:
    library = tokenized_library(settings, 5)
    with TemporaryDirectory(prefix="billion-", dir=settings.cache) as name:
        folder = Path(name)
        run([sys.executable, SCRIPT, library.train, folder / "train.txt"], folder)
        free, done = [shutil.disk_usage(folder).free], threading.Event()

        def watch() -> None:
            while not done.wait(1):
                free.append(shutil.disk_usage(folder).free)

        threading.Thread(target=watch, daemon=True).start()
        for label, command in lmsql_side(HeldOut(folder / "train.txt", library.test)).steps.items():
            first = len(free) - 1
            finished = run(command, folder)
            stored = sum(path.stat().st_size for path in folder.glob("warehouse/data/*/*"))
            yield finished.output.rstrip()
            yield (
                f"{label}: {finished.seconds:.0f} s, {finished.peak_bytes / 1e6:.0f} MB of memory, "
                f"{stored / 1e9:.1f} GB stored, "
                f"{(free[0] - min(free[first:])) / 1e9:.1f} GB at most"
            )
        done.set()
