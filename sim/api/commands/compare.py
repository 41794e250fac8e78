"""The command `compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from sim.api.questions import answer, default_games, strategies_in
from sim.api.results.classes import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal
from sim.base.files import user_path

if TYPE_CHECKING:
    from sim.analysis.shared.found import Found
    from sim.running.sampler import Sampler


def compare(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    change: Mapping[str, object] | Sequence[Mapping[str, object]] | None = None,
    against: PathArg | Sequence[PathArg] | None = None,
    since: str | None = None,
    each: bool = False,
    strategies: Sequence[PathArg] | None = None,
    out: PathArg | None = None,
    precision: Count | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """What an edit does, on paired games. Before is `cards`. After is the deck `against`, or `change`, or both.

    With `since`, before is the cards at that git commit or at the "baseline", and after is today's. Several decks, or
    several values for one key, are variants; and with `each`, so is every single edit. The answer is checked under
    each of `strategies`, by default `expert`. `out` is a page to write, or a folder for one.
    """
    from sim.analysis.comparing import compare as analysis
    from sim.analysis.comparing.comparison import Comparison
    from sim.api.commands.compare_since import content_since
    from sim.api.commands.compare_variants import variants_of
    from sim.loading.matches import varied
    from sim.loading.prepare import prepare
    from sim.rendering import comparison_page

    others: list[Any] = [] if against is None else list(against) if isinstance(against, list | tuple) else [against]
    if not change and not others and since is None:
        fix = "Give --change KEY=VALUE, --against PATH or --since HEAD."
        raise refusal("compare", f"there is nothing to compare with. {fix}")
    before = prepare(game, cards, set, players)
    count, wanted = arguments.games(games, precision, default_games("compare", before))
    warnings = list[str]()
    names = [str(one) if isinstance(one, str | PathLike) else f"deck {n}" for n, one in enumerate(others, 1)]
    decks = list({name: prepare(game, one, set, players) for name, one in zip(names, others, strict=True)}.items())
    if since is not None:
        decks = decks or [("", before)]
        earlier = content_since(prepare(game, cards, None, players), cards, since, warnings)
        before = varied(before, set, content=earlier, what_if=False)
    checks = strategies_in(strategies)
    variants = [Comparison(before, after, checks, label) for label, after in variants_of(before, decks, change, each)]
    page = None if out is None else comparison_page.place_for(user_path(out))

    def analyse(sampler: "Sampler") -> "Found":
        found = analysis.compare(variants, sampler, count, wanted)
        return replace(found, warnings=found.warnings + warnings)

    result = answer("compare", before, seed, threads, cluster, analyse)
    if page:
        comparison_page.write(page, result, {one.label: list(one.listing()) for one in variants})
        result.notes.append(f"The page is in {page}")
    result.facts["path"] = page and str(page)
    return result
