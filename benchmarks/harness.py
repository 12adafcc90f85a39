"""What a benchmark is, and how its two sides are run in turn and checked against each other."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.errors import BenchmarkError
from benchmarks.processes import Command, Finished, run

Answer = Mapping[str, float]

DEFAULT_CACHE = Path(__file__).resolve().parents[1] / "build" / "benchmarks"


def no_answer(_: str) -> Answer:
    return {}


@dataclass(frozen=True)
class Settings:
    data: Path
    cache: Path
    volumes: int


@dataclass(frozen=True)
class Side:
    """Labelled commands, run in order in an empty folder. `answer` reads the last one's output.

    The commands of `setup` come first, and are not timed. A side of one step that `times_itself`
    has `seconds` in its answer, which stand for those of the process.
    """

    name: str
    steps: Mapping[str, Command]
    answer: Callable[[str], Answer]
    setup: Sequence[Command] = ()
    times_itself: bool = False


@dataclass(frozen=True)
class Benchmark:
    """One job done two ways. Floats must agree to the relative tolerance, and integers exactly.

    With no tolerance, the answers are not meant to agree. `at_most` is a target: how many times
    the peer's time ours may take. `peak_bytes_under` is one for our memory.
    """

    job: str
    ours: Side
    peer: Side
    tolerance: float | None = 1e-5
    at_most: float | None = None
    peak_bytes_under: int | None = None


@dataclass(frozen=True)
class Run:
    steps: Mapping[str, Finished]
    answer: Answer

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps.values())


@dataclass(frozen=True)
class Round:
    ours: Run
    peer: Run


def measure(benchmark: Benchmark, runs: int, cache: Path) -> Sequence[Round]:
    """The sides alternate, so that a busy spell on the machine falls on both."""
    rounds = []
    for number in range(1, runs + 1):
        ours, peer = _run_side(benchmark.ours, cache), _run_side(benchmark.peer, cache)
        _check_agreement(benchmark, ours.answer, peer.answer)
        print(
            f"Run {number} of {runs}: {benchmark.ours.name} {ours.seconds:.2f} s, "
            f"{benchmark.peer.name} {peer.seconds:.2f} s",
            file=sys.stderr,
        )
        rounds.append(Round(ours, peer))
    return rounds


def _run_side(side: Side, cache: Path) -> Run:
    with TemporaryDirectory(prefix="run-", dir=cache) as folder:
        for command in side.setup:
            run(command, Path(folder))
        steps = {label: run(command, Path(folder)) for label, command in side.steps.items()}
    answer = side.answer(list(steps.values())[-1].output)
    if side.times_itself:
        steps = {label: replace(step, seconds=answer["seconds"]) for label, step in steps.items()}
    return Run(steps, answer)


def _check_agreement(benchmark: Benchmark, ours: Answer, peer: Answer) -> None:
    if benchmark.tolerance is None:
        return
    if ours.keys() != peer.keys() or not all(
        _agree(ours[key], peer[key], benchmark.tolerance) for key in ours.keys() - {"seconds"}
    ):
        raise BenchmarkError(
            "The answers differ, so the times mean nothing.\n"
            f"{benchmark.ours.name}: {dict(ours)}\n{benchmark.peer.name}: {dict(peer)}"
        )


def _agree(ours: float, peer: float, tolerance: float) -> bool:
    if isinstance(ours, int) and isinstance(peer, int):
        return ours == peer
    return math.isclose(ours, peer, rel_tol=tolerance)
