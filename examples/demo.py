"""The main job on two texts, each command shown before its output. `make demo` runs this.

TEXTS in the environment names two files to take in place of the examples.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent
WAREHOUSE = EXAMPLES.parent / "build" / "demo"
LMSQL = shutil.which("lmsql", path=sysconfig.get_path("scripts")) or "lmsql"


def main() -> None:
    files = two_files(os.environ.get("TEXTS", "").strip())
    first, second = names = corpus_names(files)
    os.environ["LMSQL_WAREHOUSE"] = os.path.relpath(WAREHOUSE)
    WAREHOUSE.parent.mkdir(exist_ok=True)
    print(f"$ export LMSQL_WAREHOUSE={quote(os.environ['LMSQL_WAREHOUSE'])}")

    say("Load the two texts.")
    for name, file in zip(names, files, strict=True):
        lmsql("add", name, f"./{file}" if file.startswith("-") else file, "--replace")

    say('Which words follow "the" in each?')
    for name in names:
        lmsql("ngrams", name, "-n", "2", "--after", "the", "--top", "5")

    say("The counts are SQL views, so you can ask your own questions.")
    lmsql(
        "sql",
        f"select w2, count from bigrams where corpus = '{first}' and w1 = 'the' "
        "order by count desc, w2 limit 5",
    )

    say("Hold out a tenth of each text, and train a Kneser-Ney trigram model on the rest.")
    for name in names:
        lmsql("split", name, "--shares", "90/10")
        lmsql("train", f"{name}-kn3", f"{name}:train", "--order", "3", "--replace")

    say('What does the first model expect after "of the"?')
    lmsql("predict", f"{first}-kn3", "--after", "of the", "--top", "5")

    say("How surprising is each held-out part to that model? Lower is less surprising.")
    lmsql("perplexity", f"{first}-kn3", f"{first}:test", f"{second}:test")

    say("The whole comparison in one command, with the two models on equal terms.")
    lmsql("compare", first, second)


def two_files(texts: str) -> list[str]:
    """A name may hold spaces or quotes as it is, or be quoted as in a shell."""
    if not texts:
        return [os.path.relpath(EXAMPLES / name) for name in ("lighthouse.txt", "kitchen.txt")]
    selections = [[texts[: gap.start()], texts[gap.end() :]] for gap in re.finditer(r"\s+", texts)]
    try:
        words = shlex.split(texts)
    except ValueError:
        words = texts.split()
    for selection in [words, *selections]:
        files = [str(Path(each).expanduser()) if each[:2] == "~/" else each for each in selection]
        if len(files) == 2 and all(map(os.path.exists, files)):
            return files
    if len(words) != 2:
        sys.exit('TEXTS must name two files that exist: make demo TEXTS="a.txt b.txt"')
    # `lmsql add` says which is missing.
    return words


def corpus_names(files: list[str]) -> list[str]:
    """The files' own names where those are valid and distinct. No model's name can match one."""
    names = [re.sub(r"[^a-z0-9]+", "_", Path(file).stem.lower()).strip("_")[:30] for file in files]
    usable = all(names) and names[0] != names[1] and "gutenberg" not in names
    return names if usable else ["first", "second"]


def say(comment: str) -> None:
    print(f"\n# {comment}")


def lmsql(*arguments: str) -> None:
    print("\n$ lmsql", *map(quote, arguments), flush=True)
    if status := subprocess.run([LMSQL, *arguments]).returncode:
        sys.exit(status)


def quote(argument: str) -> str:
    """As a shell needs it. A query reads better in double quotes than with its own escaped."""
    if "'" in argument and not re.search(r'["$`\\!]', argument):
        return f'"{argument}"'
    return shlex.quote(argument)


if __name__ == "__main__":
    main()
