"""The same fights with another build, one more point, or one spell, status or skill less."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import pandas as pd

from sim.bundled_games.uprising.kernel.codes import Effect
from sim.bundled_games.uprising.match import SPREADING, Uprising
from sim.bundled_games.uprising.packing import Wave
from sim.bundled_games.uprising.schema import STATS, STATUS_NAMES, Fighter
from sim.contract.capabilities import Sampling, Tables
from sim.running.studies import gain_of, rate_of

MATRIX_ROWS = 12
_STUDIED_FIGHTERS = 8
# There are about a hundred small runs, so each gets a part of the run's games.
_PART = 50
_FEWEST = 500
_MOST = 50_000
_GAINS = ["games", "before", "after", "gain", "low", "high"]
Winners = Callable[[Sequence[Fighter], Sequence[Wave]], Any]


def make_tables(match: Uprising, sampler: Sampling, games: int) -> Tables:
    studied = range(min(games, max(games // _PART, _FEWEST), _MOST))
    states = match.pack()

    @cache
    def winners(party: tuple[Fighter, ...], waves: tuple[Wave, ...]) -> Any:
        match.packer.pack_cast(states[0], party, waves)
        return sampler.outcomes_of(match.machine, states, studied)["winner"]

    def play(party: Sequence[Fighter], waves: Sequence[Wave]) -> Any:
        return winners(tuple(party), tuple(waves))

    used = sum(part.tallies["used"] for part in sampler.totals(match.job(sampler.seed), studied))
    columns = ["build", "encounter", "build_name", "encounter_name", "games", "win_rate", "low", "high"]
    return {
        "builds": pd.DataFrame(_builds(match, play), columns=columns),
        "stat_worth": pd.DataFrame(_stat_worth(match, play), columns=["id", "name", "stat", *_GAINS]),
        "worth": pd.DataFrame(_worth(match, play, used), columns=["player", "id", "kind", "name", *_GAINS]),
        SPREADING: pd.DataFrame(_spreading(match, sampler, studied), columns=["player", *_GAINS]),
    }


def _spreading(match: Uprising, sampler: Sampling, studied: range) -> Iterator[dict[str, Any]]:
    def winners(limited: int) -> Any:
        states = match.pack()
        states["takes_one_target"] = limited
        return sampler.outcomes_of(match.machine, states, studied)["winner"]

    usual = winners(0)
    for p, player in enumerate(match.players):
        yield {"player": player.name} | gain_of(winners(1 << p) == p, usual == p)


def _builds(match: Uprising, play: Winners) -> Iterator[dict[str, Any]]:
    *kept, _ = match.sides[0].fighters
    encounters = {who: match.wave_of([who]) for who in match.encounters}
    waves = [(who, wave) for who, wave in encounters.items() if wave.fighters]
    for build, (who, wave) in product(match.builds[:MATRIX_ROWS], waves[:MATRIX_ROWS]):
        named = {"build": build.id, "encounter": who, "build_name": build.name, "encounter_name": wave.name}
        yield named | rate_of(play([*kept, build], [wave]) == 0)


def _stat_worth(match: Uprising, play: Winners) -> Iterator[dict[str, Any]]:
    """A point of magic adds a die but no spell, so it goes only to those who have that magic."""
    party = match.sides[0].fighters
    waves = match.waves
    for fighter in list(dict.fromkeys(party))[:_STUDIED_FIGHTERS]:
        stats = [stat for stat in STATS if getattr(fighter, stat) or not stat.endswith("_magic")]
        updates: dict[str, Any] = {stat: {stat: getattr(fighter, stat) + 1} for stat in stats}
        for skill, _ in fighter.skills:
            updates[skill] = {"skills": tuple((name, n + (name == skill)) for name, n in fighter.skills)}
        for stat, update in updates.items():
            better = list(party)
            better[party.index(fighter)] = fighter.model_copy(update=update)
            named = {"id": fighter.id, "name": fighter.name, "stat": stat}
            yield named | gain_of(play(party, waves) == 0, play(better, waves) == 0)


def _without(fighters: Sequence[Fighter], ids: set[str]) -> tuple[Fighter, ...]:
    def stripped(fighter: Fighter) -> Fighter:
        lists = {key: getattr(fighter, key) for key in ("spells", "potions", "strong_potions")}
        kept = {key: tuple(name for name in names if name not in ids) for key, names in lists.items()}
        return fighter.model_copy(update=kept | {"skills": tuple(s for s in fighter.skills if s[0] not in ids)})

    return tuple(map(stripped, fighters))


def _worth(match: Uprising, play: Winners, used: Any) -> Iterator[dict[str, Any]]:
    """What a player never `used` in these games would seem to be worth nothing, so it is left out."""
    party = match.sides[0].fighters
    waves = match.waves
    for p, player in enumerate(match.players):
        groups: dict[tuple[str, str, str], set[str]] = {}
        statuses: dict[tuple[str, str, str], set[str]] = {}
        for number in sorted(match.moves_of(p)):
            move = match.packer.moves[number]
            if not used[p, number] or move.form == "action" or move.effect == Effect.FLEE:
                continue
            groups[move.id, "skill" if move.form == "skill" else "spell", move.name] = {move.id}
            if move.effect == Effect.STATUS:
                status = STATUS_NAMES[move.subject]
                statuses.setdefault((status, "status", status.capitalize()), set()).add(move.id)
        for (key, kind, name), ids in (groups | statuses).items():
            if p == 0:
                without = play(_without(party, ids), waves)
            else:
                without = play(party, [replace(wave, fighters=_without(wave.fighters, ids)) for wave in waves])
            named = {"player": player.name, "id": key, "kind": kind, "name": name}
            yield named | gain_of(without == p, play(party, waves) == p)
