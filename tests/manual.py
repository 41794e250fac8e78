"""Following a page of the manual in an empty folder, and checking the output that it quotes.

`python -m tests.manual [PAGE ...]` does so at full size. With `--print` it shows all that each command prints.
A block marked `text output` quotes lines that the commands just above it print. A line may be cut short with "…".
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks_in(page):
    """Each with its language, the word after that, and its text."""
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def files_in(page):
    """Blocks that have a file's name after their language."""
    files = {}
    for _, name, text in blocks_in(page):
        if "." in name and not name.startswith("+"):
            files[name] = f"{files[name]}\n\n{text}" if name in files else text
    return files


def _missing(quoted, printed):
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    for line in (" ".join(line.split()) for line in quoted.splitlines()):
        if line.strip("…") and not any(one.startswith(line[:-1]) if line[-1] == "…" else one == line for one in lines):
            yield line


def follow(page, run, is_checked=lambda words: True):
    """`run` takes the words after `brawlsim`, and gives what was printed. Returns the quoted lines that were not."""
    for name, text in files_in(page).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    printed, last, missing = "", [], []
    for language, name, text in blocks_in(page):
        if name.startswith("+"):
            with Path(name[1:]).open("a", encoding="utf-8") as file:
                file.write(text)
        elif name == "output" and is_checked(last):
            missing += _missing(text, printed)
        elif language == "sh":
            printed = ""
            for program, *last in (shlex.split(one, comments=True) for one in re.split("&&|\n", text.strip())):
                if program == "cd":
                    os.chdir(*last)
                elif program == "make":
                    assert f"\n{last[0]}:" in (ROOT / "Makefile").read_text()
                else:
                    assert program == "brawlsim"
                    printed += run(last)
    return missing


def _run(words):
    if words[0] == "serve":  # It would never end.
        return ""
    done = subprocess.run(
        [sys.executable, "-m", "sim", *words], input="", capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode in ((0, 1, 3) if words[0] == "gate" else (0,)), done.stderr
    if "--print" in sys.argv:
        print(f"$ {shlex.join(words)}\n{done.stderr}{done.stdout}", flush=True)
    return done.stderr + done.stdout


def main():
    named = [Path(name).resolve() for name in sys.argv[1:] if name != "--print"]
    failed = False
    for page in named or [page for page in PAGES if any(name == "output" for _, name, _ in blocks_in(page))]:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            missing = follow(page, _run)
            os.chdir(ROOT)
        print(page.relative_to(ROOT), "quotes lines that were not printed:" if missing else "is right.", flush=True)
        print("".join(f"  {line}\n" for line in missing), end="")
        failed |= bool(missing)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
