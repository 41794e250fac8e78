"""What Windows does otherwise. These run on every system, and use its own shells where they are installed."""

import _thread
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import sim
from sim.base.shell import for_windows
from sim.compile import cache
from sim.running import runner
from tests.helpers import PIG, ROOT, python

PLAIN = ["--moves", "1,2", "--cards", r"C:\Мои игры\deck (1).xlsx", r"decks\new", "a+b:bot", "@x", "a;b&c|d", "it's"]
PLAIN += ["--set", "thor.abilities=if wounds > 1: force +3", "-a.b", "007", "#1", "{a}", "a^b"]
PLAIN += ["a.name=$5 off", "$x", "my deck$(x)$$", "5 $x", "./a b$x", r"\\pc\c$\decks", "%PATH%", "a %PATH% 5%"]
QUOTES = ['say "hi & bye"']  # Windows PowerShell 5 drops them on the way to any program.
ESCAPED = ["a`n", "“a”", "($x)"]


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"decks\новая", r"decks\новая"),
        ("a.b=1", "a.b=1"),
        ("1,2", '"1,2"'),
        ("@x", '"@x"'),
        ("it's; fine", '"it\'s; fine"'),
        ("a.name=$5", 'a.name"="$"5"'),
        ("%PATH%", '%"PATH"%""'),
        ('a "b" c\\', r'"a ""b"" c\\"'),
    ],
)
def test_how_a_word_is_written(word, written):
    assert for_windows(word) == written


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shell", "words"), [("cmd", PLAIN + QUOTES), ("powershell", PLAIN + ESCAPED), ("pwsh", PLAIN + QUOTES + ESCAPED)]
)
def test_a_shell_reads_the_same_words(shell, words, monkeypatch):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    Path("words.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = " ".join(map(for_windows, ["python", "words.py", *words]))
    Path("line.ps1").write_text(line, encoding="utf-8-sig")
    command = line if shell == "cmd" else [shell, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "line.ps1"]
    assert json.loads(subprocess.run(command, shell=shell == "cmd", capture_output=True, check=True).stdout) == words


def test_no_other_code_quotes_for_one_shell_only():
    assert [path.name for path in ROOT.glob("sim/**/*.py") if b"shlex" in path.read_bytes()] == ["shell.py"]


@pytest.mark.parametrize("work", ["compile", "chunk"])
def test_ctrl_c_does_not_wait_for_other_threads(work, monkeypatch):
    """`interrupt_main` is Ctrl-C as Windows has it: it wakes no thread that waits."""
    released, finished = threading.Event(), threading.Event()

    def busy(*_):
        if not released.wait(0.3):  # By then the main thread waits for this one.
            _thread.interrupt_main()
        released.wait(20)
        finished.set()

    if work == "compile":
        monkeypatch.setenv("BRAWLSIM_CACHE", "cold")
        monkeypatch.setattr(cache, "_loaded", {})
        monkeypatch.setattr("sim.compile.backend.pipeline.compile_entry", busy)
    else:
        monkeypatch.setattr(runner.ChunkPlayer, "play", busy)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sim.run(PIG, 1, threads=1)
        assert not finished.is_set()
    finally:
        released.set()
        signal.signal(signal.SIGINT, earlier)


def test_redirected_output_keeps_russian_names():
    script = "import sys; from sim.cli.main import main\n"
    script += "for stream in sys.stdout, sys.stderr: stream.reconfigure(encoding='cp1252')\nmain()"
    assert "моя колода" in python("-c", script, "init", "моя колода", PYTHONIOENCODING="").stdout
    assert "'драка'" in python("-c", script, "run", "драка", PYTHONIOENCODING="").stderr
