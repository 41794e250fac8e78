"""How a designer's players come by each card, and the record of the games in which that is left to lot."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim.compile.layout import Seen
from sim.contract.design import Sources, Takes
from sim.contract.totals import Totals
from sim.frontend.declarations.base_fields import MAX_CARDS, NO_INDEX, NOBODY
from sim.frontend.declarations.zones import BOUGHT, DRAWN, OFFERED
from sim.frontend.python.callbacks import Part, slot_for
from sim.kit.card_set import CardSet, Pile
from sim.kit.cards.trials import BLIND, CERTAIN, GIVEN, KEPT, OFFERS, PICKS, TAKES, USED, USES, run_trial

_TRIALS = Part("the trials that rate cards", run_trial)
_PASSED_ROUND = 0.3  # Of the picks from a zone.
_ENOUGH = 20  # Picks or draws of a card, to be sure that it is never kept, or never dealt.
# For each player in a game. A bot must still make most of its own picks.
_DRAW_TRIALS = 3
_FORCED_SHARE = 1 / 3
_SURVEY_CHANCE = 0.03


def for_survey(cards: CardSet, totals: Totals | None) -> Sources:
    """Any card may be chosen. `totals` are of an earlier survey, which shows what is passed round or given away."""
    survey = Sources(chosen=dict.fromkeys(cards.cards, _SURVEY_CHANCE), is_survey=True)
    if not totals:
        return survey
    picks, of_others = totals.tallies["_own_picks"].T
    used, kept, given = totals.tallies["_uses"][:, [USED, KEPT, GIVEN]].T
    drafts = np.flatnonzero(of_others > _PASSED_ROUND * picks).tolist()
    is_of_draft = np.arange(USES) % 2 * bool(drafts)
    barred = np.flatnonzero((2 * given > used) | (is_of_draft * 2 * (used - kept) > used)).tolist()
    return replace(survey, drafts=tuple(drafts), barred=tuple(barred))


def _chosen(piles: Sequence[Pile], totals: Totals, is_draft: bool) -> set[int]:
    """A card is chosen if it is kept when it is picked, or lies with such cards. Unless they are more often dealt."""
    offers = totals.tallies["_offers"][:-1]
    times = totals.tallies["_times"]
    is_kept = (offers[:, OFFERS] > 0) & ((times[:, BOUGHT] > 0) | is_draft)
    is_target = ~is_kept & (offers[:, PICKS] >= _ENOUGH)
    chosen = set(np.flatnonzero(is_kept).tolist())
    for pile in (pile for pile in piles if pile.owner == NOBODY and not pile.is_ours):
        rows = list(+pile.rows)
        if not is_draft and times[rows, DRAWN].sum() > offers[rows, PICKS].sum() and pile.is_shuffled:
            chosen -= set(rows)
        elif is_kept[rows].any():
            chosen |= {i for i in rows if not is_target[i]}
    return chosen


def _drawn(piles: Sequence[Pile], totals: Totals, dealt: Collection[int]) -> set[int]:
    """Those that come to players by chance, but never at the start."""
    draws = totals.tallies["_times"][:, DRAWN]
    drawn = set()
    for rows in (list(+pile.rows) for pile in piles if pile.is_shuffled and not pile.is_ours):
        least = _ENOUGH if any(i in dealt for i in rows) else 0
        drawn |= {i for i in rows if draws[rows].any() and draws[i] >= least and i not in dealt}
    return drawn


def _unlisted(cards: CardSet, piles: Sequence[Pile], listed: Collection[int]) -> set[int]:
    """Those that begin in no zone and no list, though others of their table are in lists."""
    placed = {i for pile in piles if not pile.is_ours for i in +pile.rows}.union(listed)
    tables = {cards.cards[i].spec.name for i in listed}
    return {i for i, row in cards.cards.items() if row.card.copies and row.spec.name in tables} - placed


def _room(piles: Sequence[Pile]) -> int:
    """Return how many spare copies each player can have."""
    return (MAX_CARDS - sum(pile.rows.total() for pile in piles)) // max(_players(piles), 1)


def _players(piles: Sequence[Pile]) -> int:
    return max(pile.owner + 1 for pile in piles)


def sources_in(
    cards: CardSet, piles: Sequence[Pile], survey: Sources, totals: Totals, dealt: Collection[int], unrated: set[int]
) -> Sources:
    """Sort the cards by what a survey's games show. `dealt` has the rows that some player was dealt at the start."""
    chosen = _chosen(piles, totals, bool(survey.drafts)) - unrated
    lists = {name: sorted({*+deck} - chosen - unrated) for name, deck in cards.decks.items()}
    listed = {name: rows for name, rows in lists.items() if len(rows) > 1}
    in_lists = {i for deck in cards.decks.values() for i in +deck}
    drawn = _drawn(piles, totals, dealt) - chosen - in_lists - unrated
    seats = totals.games * max(_players(piles), 1)
    offers = totals.tallies["_offers"][:, OFFERS] / seats
    # Each card leads as many trials as any other, however seldom it is offered.
    each = min(offers[-1] * _FORCED_SHARE, 1) / max(len(chosen), 1)
    draws = totals.tallies["_times"][:, DRAWN].sum() / seats
    dealt_tables = {row.spec.name for i, row in enumerate(cards.content.rows) if i in dealt}
    return Sources(
        chosen={i: min(each / max(offers[i], 1 / seats), 1) for i in sorted(chosen)},
        drafts=survey.drafts,
        barred=survey.barred,
        on_sale={i for pile in piles if pile.zone.seen is Seen.BY_ALL and not pile.is_ours for i in +pile.rows},
        drawn=sorted(drawn),
        draw_chance=min(_DRAW_TRIALS / draws, 1) if drawn else 0,
        listed=listed,
        room=_room(piles),
        unlisted=sorted(_unlisted(cards, piles, in_lists) - chosen - unrated) if listed else (),
        undealt={i for i, row in cards.cards.items() if row.spec.name not in dealt_tables},
    )


def spares_for(piles: Sequence[Pile], decks: Sequence[str], sources: Sources) -> list[list[int]]:
    """Return the rows of each player's spare copies, as many as there is room for."""
    room = _room(piles)
    return [[*sources.listed[deck], *sources.unlisted][:room] if deck in sources.listed else [] for deck in decks]


def pack_trials(s: Any, cards: CardSet, piles: Sequence[Pile], decks: Sequence[str], sources: Sources) -> None:
    """Add the trials to a record whose cards were packed with the `spares_for` them."""
    s._trial_slot = slot_for(s, _TRIALS) + 1
    s._no_card = len(cards.content.rows)
    s._draw_chance = int(CERTAIN * sources.draw_chance)
    s._draft_kinds = sum(1 << kind for kind in sources.drafts)
    s._is_barred[list(sources.barred)] = True
    s._is_surveying = sources.is_survey
    for i, chance in sources.chosen.items():
        s._offer_chance[i] = max(int(CERTAIN * chance), 1)
    printed: Mapping[int, int] = {i: s._card_total + place for place, i in enumerate(cards.cards)}
    # Every ban is compared with the games that have none, so those are many (Dunnett 1955).
    bans = [printed[i] for i in sources.banned] + [NO_INDEX] * round(len(sources.banned) ** 0.5)
    s._ban_count = len(bans)
    s._bans[: len(bans)] = bans
    last = {row: i for i, row in enumerate(s._row[: s._card_total].tolist())}
    for p, rows in enumerate(spares_for(piles, decks, sources)):
        s._list_zone[p] = next(z for z, pile in enumerate(piles) if pile.zone.deck_list and pile.owner == p)
        s._listed_count[p] = sum(cards.decks[decks[p]][row] > 0 for row in rows)
        s._spare_count[p] = len(rows)
        for k, row in enumerate(rows):
            s._spare_copies[p, k] = last[row]
            last[row] -= 1


def takes_in(totals: Totals, row: int) -> Takes:
    offers, takes, blind = totals.tallies["_offers"][row, [OFFERS, TAKES, BLIND]].tolist()
    return Takes(offers, takes, blind / CERTAIN, min(int(totals.tallies["_games_with"][row, OFFERED]), offers))
