"""Making a command of a function. Its options are the function's parameters, so the two cannot drift apart."""

import inspect
import json
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import typer
from typer.core import TyperCommand

from sim.api.results.classes import Verdict
from sim.base.errors import refusal
from sim.cli.options import MAPPINGS, SHARED, Json, NoJit, Watch, as_mapping
from sim.web.serve import LivePage

_GATE_STATUS = {"failed": 1, "unclear": 3}
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an option that is given twice, of which typer would keep the last value and say nothing."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            if given.count(option) > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise refusal(" or ".join(option.opts), "is given more than once, but takes one value. Keep only one.")
        return super().parse_args(ctx, args)


def _just_edited(result: Any, earlier: dict[str, Any]) -> set[str]:
    """The ids of the cards that differ from the `earlier` fields, which then become this result's."""
    from sim.analysis.shared.edits import edits_between, fields_of

    now = fields_of(result._match)
    edits = edits_between(earlier or now, now)
    earlier.clear()
    earlier.update(now)
    return {edit["id"] for edit in edits}


_keep_serving = LivePage.wait


def _answer(result: Any, as_json: bool, is_game: bool = False, earlier: dict[str, Any] | None = None) -> None:
    if is_game:
        from sim.cli.terminal_game import TerminalGame

        result = TerminalGame(result, sys.stderr if as_json else sys.stdout).play()
    if as_json:
        print(json.dumps(result.to_dict(), allow_nan=False), flush=True)
    elif isinstance(result, LivePage):
        print(f"The live page is at {result.url}\nPress Ctrl-C to stop it.", flush=True)
    elif not is_game:
        from sim.rendering.terminal import show

        show(result, wanted=() if earlier is None else _just_edited(result, earlier))
        sys.stdout.flush()
    if isinstance(result, LivePage):
        _keep_serving(result)
    if isinstance(result, Verdict):
        raise typer.Exit(_GATE_STATUS.get(result.status, 0))


def _keep_answering(function: Callable[..., Any], game: str, options: dict[str, Any], as_json: bool) -> None:
    """A program that reads the JSON gets one whole answer for each save, and nothing rough."""
    from sim.cli.watching import first_figures, watch

    earlier: dict[str, Any] = {}

    def work(executor: Any) -> None:
        given = options | {"cluster": executor}
        if "change" in options and not as_json:
            first_figures(function, game, given)
        _answer(function(game, **given), as_json, earlier=earlier)

    watch(work, game, options, drops=not as_json)


def command(
    function: Callable[..., Any],
    question: str,
    *,
    needs: tuple[str, ...] = (),
    watches: bool = False,
    is_game: bool = False,
    **own: Any,
) -> None:
    """Make a command of a function of the API. `own` has the annotations of options that are not `SHARED`.

    One that the function lacks is read and dropped.
    """
    taken = inspect.signature(function).parameters
    kinds = {name: own.get(name) or SHARED[name] for name in (*taken, *own)} | {"as_json": Json}
    kinds |= ({"watch": Watch} if watches else {}) | (
        {"no_jit": NoJit} if "players" in taken and "port" not in taken else {}
    )
    first = next(iter(taken))

    def default(name: str) -> Any:
        value = taken[name].default if name in taken else None if name in own else False
        return inspect.Parameter.empty if name in needs else str(value) if type(value) is int else value

    def call(as_json: bool, watch: bool = False, no_jit: bool = False, **given: Any) -> None:
        from sim.compile import jit

        subject = given.pop(first)
        options = {name: value for name, value in given.items() if name in taken}
        options |= {name: as_mapping(options[name], f"--{name}") for name in MAPPINGS if name in options}
        with jit.no_jit() if no_jit else nullcontext():
            if watch:
                _keep_answering(function, subject, options, as_json)
            _answer(function(subject, **options), as_json, is_game)

    parameters = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default(name), annotation=kind)
        for name, kind in kinds.items()
    ]
    call.__signature__, call.__annotations__ = inspect.Signature(parameters), kinds  # type: ignore[attr-defined]
    app.command(function.__name__, cls=_Command, help=question)(call)
