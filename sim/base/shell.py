"""Commands that are printed for a designer to paste into his own shell."""

import os
import re
import shlex
from collections.abc import Sequence

# Bare, a comma would make a list in PowerShell, and a dot would split a word that begins with a dash.
_BARE = re.compile(r"-[\w-]*|[\w./\\][\w./\\:+=-]*")
_BARE_START = re.compile(r"[\w./\\:=-]*\w|(?=[$%])")


def command_line(words: Sequence[str]) -> str:
    return " ".join(map(for_windows, words)) if os.name == "nt" else shlex.join(words)


def for_windows(word: str) -> str:
    """Quote a word as both cmd.exe and PowerShell read it. Double quotes are the only ones that both know."""
    if _BARE.fullmatch(word):
        return word
    # Even in quotes, $name is a variable to one and %name% to the other, unless a quote comes between sign and name.
    # PowerShell lets quotes close and open again only in a word that begins without one.
    if not re.search("[$%]", word) or not (start := _BARE_START.match(word)):
        return _in_quotes(word)
    parts = re.split("([$%])", word[start.end() :])
    parts[::2] = map(_in_quotes, parts[::2])
    return start[0] + "".join(parts).removeprefix('""' if parts[0] == '""' else "")


def _in_quotes(text: str) -> str:
    """What has no spelling in common is escaped for PowerShell. cmd.exe then keeps the backtick, which is harmless."""
    text = re.sub("([`$“”„])", r"`\1", re.sub(r'(\\+)(?="|$)', r"\1\1", text))
    return '"' + text.replace('"', '""') + '"'
