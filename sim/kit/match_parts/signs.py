"""What a match's totals show of its play: ignored wins, too few tokens, idle cards and the wins by seat."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from sim.contract.capabilities import (
    CountsUse,
    HasTurnOrder,
    WarnsOfPlay,
    never_fired,
)
from sim.contract.totals import Totals
from sim.frontend.declarations.base_fields import MAX_CARDS
from sim.frontend.declarations.zones import EVENTS
from sim.kit.match_parts.reading import ReadsContent

_IGNORED_WINS = (
    "In {:,} of the {:,} games, a second `win`, for another player, was ignored, since only a game's first counts. "
    "To share a win, call `share_win` for each winner, or declare teams, as in PLAYERS = seats(4, teams=2). "
    "For a level result, call `tie`. If the first is meant to win, `return` after it."
)
_LACKING = "too few "
_TOO_FEW_TOKENS = (
    "{:,} games were left unfinished, since they needed more of the token {} at once than there is room for. "
    f"Unless its text goes round in a cycle, raise the setting max_tokens. A game can have {MAX_CARDS:,} cards in all."
)


class WatchesPlay(ReadsContent, CountsUse, HasTurnOrder, WarnsOfPlay):
    @property
    def sign_tallies(self) -> tuple[str, ...]:  # type: ignore[override]
        of_cards = ["_fired", "_times", *["_tokens_lacking"] * self.declared.has_tokens]
        return "_ignored_wins", *(of_cards if self.cards else ())

    def signs(self, totals: Totals) -> dict[Any, int]:
        signs: Counter[Any] = Counter(games=totals.games, ignored=int(totals.tallies["_ignored_wins"][0]))
        for row in self._tokens:
            signs[_LACKING + self.content.rows[row].card.name] = int(totals.tallies["_tokens_lacking"][row])
        for a, (row, written, _) in enumerate(self.abilities):
            if totals.tallies["_times"][row].any() or any(pile.rows[row] for pile in self.piles[:-1]):
                signs[self.content.rows[row].card.id, written] += int(totals.tallies["_fired"][a])
        return signs

    def play_warnings(self, signs: Mapping[Any, int]) -> list[str]:
        warnings = [_IGNORED_WINS.format(signs["ignored"], signs["games"])] if signs.get("ignored") else []
        for key, games in signs.items():
            if games and str(key).startswith(_LACKING):
                warnings.append(_TOO_FEW_TOKENS.format(games, key.removeprefix(_LACKING)))
        return warnings + never_fired(self._idle(signs))

    def _idle(self, signs: Mapping[Any, int]) -> list[str]:
        return list(dict.fromkeys(key[0] for key, fired in signs.items() if isinstance(key, tuple) and not fired))

    def unused(self, totals: Totals) -> set[str]:
        return set(self._idle(self.signs(totals))) | self.never_used(totals)

    def never_used(self, totals: Totals) -> set[str]:
        """Return the ids of the cards that could be played, and never were."""
        if not self.cards or "play" not in self.declared.called:
            return set()
        times = totals.tallies["_times"]
        used = {key[0] for key, fired in self.signs(totals).items() if fired and isinstance(key, tuple)}
        rows = np.flatnonzero((times[:, EVENTS.index("offered")] > 0) & (times[:, EVENTS.index("played")] == 0))
        return {self.content.rows[row].card.id for row in rows if times[row, EVENTS.index("bought")] == 0} - used

    def wins_by_order(self, totals: Totals) -> list[int]:
        """Count the wins of each team's first seat. Where the rules choose who begins, seats are not the order."""
        teams = self.teams()
        alike = len(set(self._seats)) <= 1 and all(
            player.file.values == self.players[0].file.values for player in self.players
        )
        if not alike or len(set(teams)) == 1 or "next_player" in self.declared.called:
            return []
        return [totals.wins[teams.index(team)] for team in dict.fromkeys(teams)]
