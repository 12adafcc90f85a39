"""Python environments for peers, kept in the cache and apart from the project's own."""

import sys
from pathlib import Path

from benchmarks.processes import run


def peer_python(
    cache: Path, package: str, version: str, *further: str, requirement: str | None = None
) -> Path:
    """The Python of an environment that has the package, made first if it is not there."""
    home = cache / f"{package}-{version}"
    python, installed = home / "bin" / "python", home / "installed"
    if not installed.exists():
        print(f"Installing {package} {version} in {home}, once.", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        run([sys.executable, "-m", "venv", "--clear", home], cache)
        run(
            [
                python,
                "-m",
                "pip",
                "install",
                "--quiet",
                requirement or f"{package}=={version}",
                *further,
            ],
            cache,
        )
        installed.touch()
    return python
