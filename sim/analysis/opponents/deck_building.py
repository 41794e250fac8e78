"""Is there a deck that I missed? It climbs from the best list, by what one copy of each card does in it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from sim.analysis.opponents.tournament import lead_of, seatings_of
from sim.analysis.rating.trials import Trials, sources_at
from sim.analysis.rating.ways import MAIN
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.naming import names_of
from sim.analysis.shared.seating import as_rated, settled, strategies_at
from sim.base.errors import refusal
from sim.base.notices import doing
from sim.base.statistics import Z95, paired, z_for
from sim.contract.capabilities import DealsCards, HasDeckLists, teams_of
from sim.contract.game import Match
from sim.contract.sections import Column, Section
from sim.frontend.languages.players import split_spec
from sim.loading.matches import varied
from sim.running.journal import Journal
from sim.running.sampler import Sampler
from sim.sheets.loading import with_deck

CHALLENGER = "challenger"
_STEPS = 10
_SWAPPED_SHARE = 8  # One card in so many may be swapped in a step.
_SURE = 1.5  # Standard errors of a swap's gain.
_WANTED = 0.01
_DOMINANT = 0.55
_SECTIONS = (
    Section(
        "deck",
        "The challenger",
        "The best deck that was found, beside the list that it began as.",
        "deck",
        (
            Column("name", "Card"),
            Column("copies", "Copies", "count", about="Its copies in the challenger."),
            Column("before", "Before", "count", about="Its copies in the list that the search began with."),
        ),
        brief=60,
        top=True,
    ),
    Section(
        "rivals",
        "Against the present decks",
        "Its score from both seats, in games that the search never saw.",
        "rivals",
        (Column("rival", "Against"), Column("score", "Score", "rate"), Column("low", "95% interval", "interval")),
    ),
)


def swapped(deck: Counter[str], effects: pd.DataFrame, most: int) -> Counter[str]:
    """Swap the worst cards for the best that have room, one copy of each, for as long as that clearly gains."""
    ranked = effects.sort_values("effect", kind="stable").to_dict("records")
    worst = (row for row in ranked if deck[row["id"]])
    best = (row for row in reversed(ranked) if deck[row["id"]] < most)
    new = deck.copy()
    for _, out, into in zip(range(max(deck.total() // _SWAPPED_SHARE, 1)), worst, best, strict=False):
        if into["effect"] - out["effect"] > _SURE * (into["error"] ** 2 + out["error"] ** 2) ** 0.5:
            new.update({into["id"]: 1, out["id"]: -1})
    return +new


class _Climb:
    """`expert` plays as it does with the present lists."""

    def __init__(self, match: Any, sampler: Sampler, games: int, journal: Journal) -> None:
        (self._bots,) = settled(as_rated(match))
        self._sampler = sampler
        self._journal = journal
        self._sources = sources_at(self._bots, sampler)
        self._rows = {row.card.id: i for i, row in enumerate(match.content.rows)}
        self._pool = {*self._sources.unlisted, *(row for rows in self._sources.listed.values() for row in rows)}
        self.lists = {name: Counter(match.deck_cards(name)) for name in self._sources.listed}
        self._each = games // (len(self.lists) + _STEPS + 1) + 1
        self.games = 0

    def _measured(self, deck: Counter[str], sampler: Sampler) -> Any:
        table = varied(self._bots, content=with_deck(self._bots.content, CHALLENGER, deck))
        own = sorted(self._pool.intersection(self._rows[card] for card in deck))
        sources = replace(self._sources, chosen={}, drawn=(), draw_chance=0, unlisted=sorted(self._pool - {*own}))
        seats = range(len(table.players))
        lineups = [tuple(CHALLENGER if q == p else rival for q in seats) for rival in self.lists for p in seats]
        trials = Trials(table, sampler, replace(sources, listed={CHALLENGER: own}), (), False, lineups)
        trials.extend(range(self._each))
        return trials.ways(0.05).query(f"way == '{MAIN}'")[["id", "effect", "error", "win_rate"]].to_dict("list")

    def effects_in(self, deck: Counter[str]) -> pd.DataFrame:
        """Return what a copy of each card does in this deck, against all the present lists."""
        self.games += self._each
        sampler = self._sampler.part(self.games)
        return pd.DataFrame(self._journal.kept([sampler.seed, deck], lambda: self._measured(deck, sampler)))


def _rate(effects: pd.DataFrame) -> float:
    return float(effects.win_rate[0] - effects.effect[0])


def _scores(match: Match, rivals: Mapping[str, Any], sampler: Sampler, games: int) -> pd.DataFrame:
    strategy = split_spec(match.players[0].spec)[1]
    each = -(-games // (2 * len(rivals)))
    rows = []
    for rival in rivals:
        seatings = list(seatings_of(match, f"{CHALLENGER}:{strategy}", f"{rival}:{strategy}"))
        sums = lead_of(seatings, sampler, range(each))
        leads = *paired(*sums, each), paired(*sums, each, z_for(0.05, len(rivals)))[1]
        rows.append((rival, *(min(max(0.5 + lead / (2 * len(seatings)), 0), 1) for lead in leads)))
    return pd.DataFrame(rows, columns=["rival", "score", "low", "high", "least"]).sort_values(
        "score", ignore_index=True
    )


def best_deck(match: Match, sampler: Sampler, games: int, journal: Journal) -> tuple[Found, Match]:
    """Returns the findings, and the match with the deck `challenger`."""
    names = match.deck_lists() if isinstance(match, HasDeckLists) else {}
    if CHALLENGER in names:
        raise refusal("--among", f"there is a deck named {CHALLENGER} already. Rename it.")
    if isinstance(match, DealsCards) and any(match.fixed_characters()):
        raise refusal("--among", "each deck here belongs to a character, and a new one would have none. Leave it out.")
    if not names or len(set(teams_of(match))) == 1 or not (climb := _Climb(match, sampler, games, journal)).lists:
        raise refusal("--among", "this game's players do not bring deck lists against each other. Leave it out.")
    doing("Trying every card in each deck")
    present = {name: climb.effects_in(deck) for name, deck in climb.lists.items()}
    start = max(present, key=lambda name: _rate(present[name]))
    most = max(max(deck.values()) for deck in climb.lists.values())
    deck = best = climb.lists[start]
    effects = top = present[start]
    for step in range(_STEPS):
        doing(f"Building a deck, step {step + 1} of {_STEPS}")
        deck = swapped(deck, effects, most)
        effects = climb.effects_in(deck)
        if _rate(effects) > _rate(top):
            best, top = deck, effects
    built = varied(match, content=with_deck(match.content, CHALLENGER, best), what_if=False)
    judge = as_rated(built)
    scores = _scores(judge, climb.lists, sampler.fresh(), games - climb.games if games > climb.games else games)
    everywhere = pd.concat([*present.values(), top]).assign(least=lambda rows: rows.effect - Z95 * rows.error)
    wanted = everywhere.groupby("id").least.min().sort_values(ascending=False).loc[lambda least: least > _WANTED].index
    shown = names_of(match)
    cards = [(card, shown[card], best[card], climb.lists[start][card]) for card in best + climb.lists[start]]
    table = pd.DataFrame(cards, columns=["id", "name", "copies", "before"])
    table = table.sort_values(["copies", "before"], ascending=[False, True], kind="stable", ignore_index=True)
    dominates = bool(scores.least.min() > _DOMINANT)
    hardest = scores.iloc[0]
    verdict = "dominates" if dominates else "is not shown to dominate"
    finding = (
        f"The best deck that was found {verdict}: under {strategies_at(judge)}, its lowest score is "
        f"{hardest.score:.1%} ({hardest.low:.1%} to {hardest.high:.1%}), against {hardest.rival}."
    )
    notes = [f"It began as {start}, and has {best.total()} cards, with up to {most} copies of each."]
    if len(wanted):
        notes.append(f"Every deck gains by a copy of {listed((shown[card] for card in wanted), 12)}.")
    facts = {"games": games, "dominates": dominates, "began_as": start, "wanted": list(wanted)}
    return Found(finding, notes, {"deck": table, "rivals": scores.drop(columns="least")}, _SECTIONS, facts), built
