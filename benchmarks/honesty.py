"""Whether `search` goes by anything that its player cannot see.

Each decision is searched again in a world that looks the same to him, and every move's estimate must be the same.
Name some of the games to audit only those.
"""

import random
import sys
from collections.abc import Iterator
from itertools import count, islice, pairwise
from pathlib import Path

import numpy as np

import sim
from benchmarks.harness import EXAMPLES
from sim.bundled_games.brawl.kernel.gangs import take_from_hand, take_in_hand
from sim.compile.layout import as_plain_record
from sim.kit.bot_support.leaks import Audit, Twins
from sim.loading.matches import searcher_for
from sim.loading.prepare import prepare
from sim.stepping.positions import Position
from sim.stepping.stories import Turn

DECISIONS = 5000
SEARCHES = ("search@rollouts=24", "search@rollouts=24,script=0")


def _held_or_in_decks(s, p: int) -> tuple[set[int], set[int], set[int]]:
    hands = {card for q in range(s.players) if q != p for card in s.hand[q, : s.hand_count[q]].tolist()}
    return hands, set(s.brawl_deck[: s.cards_left].tolist()), set(s.leader_deck[: s.leaders_left].tolist())


def _other_brawl(position: Position, rng: random.Random) -> Position:
    """From the start of the turn, the cards that are still unseen at the decision trade places."""
    stepper, p = position._game.stepper, position.player
    position._visible(p)
    s = as_plain_record(stepper._states)
    hands, deck, leaders = _held_or_in_decks(s, p)
    stepper._bytes[stepper._places] = np.frombuffer(position._turn.snapshot, np.uint8)
    position._game.shown, becomes = None, {}
    unseen = (hands | deck) & set().union(*_held_or_in_decks(s, p))
    for cards in (
        leaders,
        *({card for card in unseen if (card < s.character_count) == kind} for kind in (False, True)),
    ):
        becomes |= zip(sorted(cards), rng.sample(sorted(cards), len(cards)), strict=True)
    for pile in (s.brawl_deck[: s.cards_left], s.leader_deck[: s.leaders_left]):
        pile[:] = [becomes.get(card, card) for card in pile.tolist()]
    held = {q: s.hand[q, : s.hand_count[q]].tolist() for q in range(s.players) if q != p}
    for card in (card for cards in held.values() for card in cards):
        take_from_hand(s, card)
    for q, card in ((q, card) for q, cards in held.items() for card in cards):
        take_in_hand(s, q, becomes.get(card, card))
    turn = Turn(position._turn.number, stepper._bytes[stepper._places].tobytes())
    return position._game.play_on(turn, position._answers, position._strayed, None)


def _unseen(position: Position) -> set[int]:
    """These differ if a rival has played another card in one world, which the view does not show until it has acted."""
    position._visible(position.player)
    return set().union(*_held_or_in_decks(as_plain_record(position._game.stepper._states), position.player))


def _brawl_twins() -> Iterator[Twins]:
    rng, players = random.Random(0), ["human", "claim-stopper", "influence-asap", "hoarder"]
    for number in count():
        position = sim.play("brawl", number, players=players, set={"opening_cards": 4})
        while not position.over:
            if position._turn.number:
                other = _other_brawl(position, rng)
                is_level = (other._turn.number, other.player) == (position._turn.number, position.player)
                if is_level and _unseen(other) == _unseen(position):
                    yield Twins(position, other)
            position = position.apply(rng.randrange(len(position.moves)))


def _kit_twins(game: str) -> Iterator[Twins]:
    match = prepare(game)
    audit = Audit(match, match.declared)
    for number in count():
        yield from audit.twins(positions := audit.positions(number), 20)
        # There the secret is no card of a deck, but the move that a rival has just made.
        for before, real in pairwise(positions) if Path(game).stem == "bids" else ():
            for move in range(len(before.moves)) if before.player != real.player else ():
                if move != real._last[1] and (other := before.apply(move)).player == real.player:
                    yield from [Twins(real, other)] if other.view() == real.view() else []


def audited(game: str, decisions: int) -> tuple[int, int]:
    """How many of the decisions leak, and in how many the search had any estimate."""
    twins = _brawl_twins() if game == "brawl" else _kit_twins(game)
    twins = (pair for pair in twins if len(pair.real.moves) > 1)
    alike = (pair for pair in twins if (pair.real.moves, pair.real.view()) == (pair.other.moves, pair.other.view()))
    leaks = searched = 0
    for number, (real, other) in enumerate(islice(alike, decisions)):
        searcher = searcher_for(real._game.match, SEARCHES[number % 2])
        estimates = real._estimates(searcher)
        # Two games can come to one view by ways that he told apart, and what he remembers of that is no leak.
        leaks += estimates != other._estimates(searcher) and real.story == other.story
        searched += any(estimate is not None for estimate in estimates)
    return leaks, searched


def main() -> int:
    failed = False
    for name in sys.argv[1:] or ("brawl", "masquerade", "guilds", "harbour", "bids", "skirmish"):
        leaks, searched = audited(name if name == "brawl" else str(EXAMPLES / f"{name}.py"), DECISIONS)
        print(f"{name:12} {leaks} leaks in {DECISIONS:,} decisions, of which it could search {searched:,}", flush=True)
        failed |= leaks > 0
    return failed


if __name__ == "__main__":
    raise SystemExit(main())
