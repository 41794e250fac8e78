"""Sentences and cells for a page, in which each card and strategy that is named leads to its place."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from markupsafe import Markup, escape

from sim.base.notices import isolated, printable

_WORD_OR_QUOTED = re.compile(r"""(?:-[\w-]+ (?=[^-]))?(?:'[^']*'|"[^"]*"|\S)+""")


def anchor(kind: str, name: str) -> str:
    return f"{kind}-{quote(name.casefold(), safe='', errors='replace')}"


def as_command(command: str) -> Markup:
    """A narrow screen breaks it between options, and not within one."""
    words = (Markup("<span>{}</span>").format(word) for word in _WORD_OR_QUOTED.findall(printable(command)))
    return Markup('<code class="command">{}</code>').format(Markup(" ").join(words))


class Links:
    """Links the names in a sentence to their places on the page.

    `places` has an anchor for each name. Text between backticks is a command or a setting.
    """

    def __init__(self, places: Mapping[str, str]) -> None:
        self._places = {printable(name): place for name, place in places.items()}
        # A name with no letter could be any figure in a sentence.
        names = sorted((name for name in self._places if re.search(r"[^\W\d]", name)), key=len, reverse=True)
        self._named = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![\w-])|`[^`]+`")

    def _shown(self, text: str) -> Markup:
        if text in self._places:
            return Markup('<a href="#{}">{}</a>').format(self._places[text], isolated(text))
        return as_command(text[1:-1]) if text.startswith("`brawlsim ") else Markup("<code>{}</code>").format(text[1:-1])

    def __call__(self, text: str) -> Markup:
        if (text := printable(text)).replace("\u200e", "") in self._places:
            return self._shown(text.replace("\u200e", ""))
        parts = []
        end = 0
        for match in self._named.finditer(text):
            parts += [escape(isolated(text[end : match.start()])), self._shown(match[0])]
            end = match.end()
        return Markup().join([*parts, escape(isolated(text[end:]))])
