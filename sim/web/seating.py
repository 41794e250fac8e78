"""How a table is set up on the page: who plays, with what, and under which variant."""

from dataclasses import asdict, dataclass
from typing import Any

from sim.analysis.shared.naming import names_of
from sim.base import arguments
from sim.base.errors import hint, quoted, refusal
from sim.contract.capabilities import DealsToOrder, FieldsTeams, HasCharacters, HasDeckLists
from sim.contract.game import Match
from sim.core.state import MAX_PLAYERS
from sim.frontend.languages.players import HUMAN, split_spec
from sim.loading.prepare import with_people

TABLE = "The table"


def bots_of(match: Match) -> list[str]:
    """All that a request may name: the strategies that the command line has seated, and those of the folder."""
    return list(dict.fromkeys([*(split_spec(one.spec)[1] for one in match.players), *match.game.catalog().nameable]))


def nameable_in(match: Match) -> dict[str, str]:
    """Return the leaders, decks or fighters that a seat may have, each with its name."""
    names = names_of(match)
    ids = [one.who for one in match.players if one.who]
    ids += match.deck_lists() if isinstance(match, HasDeckLists) else ()
    ids += match.characters() if isinstance(match, HasCharacters) else ()
    if isinstance(match, DealsToOrder | FieldsTeams):
        ids += [row.card.id for row in match.content.rows_of(match.game.schema.tables[0].name) if row.card.copies]
    return {who: names.get(who, who) for who in ids}


@dataclass(frozen=True)
class Setup:
    """`seats` has each player's strategy, and `named` his leader, deck or fighter if he has one. Variant 0 is none."""

    seats: list[str]
    named: list[str]
    number: int
    variant: int

    @classmethod
    def usual(cls, match: Match, has_person: bool) -> "Setup":
        named, seats = map(list, zip(*(split_spec(one.spec) for one in match.players), strict=True))
        return cls([HUMAN, *seats[1:]] if has_person else seats, named, 0, 0)

    @classmethod
    def asked_in(cls, body: dict[str, Any], match: Match) -> "Setup":
        """Check a request. A seat keeps the cards that it had named, unless the request says."""
        seats = body.get("seats")
        if not (isinstance(seats, list) and len(seats) in match.player_counts):
            raise refusal(TABLE, f"it has {len(match.players)} seats. Choose who plays in each.")
        named = body.get("named") or [*cls.usual(match, False).named, *[""] * MAX_PLAYERS][: len(seats)]
        if not (isinstance(named, list) and len(named) == len(seats)):
            raise refusal(TABLE, "choose one leader, deck or fighter for each seat.")
        choices = (("strategy", seats, [*bots_of(match), HUMAN]), ("card", named, ["", *nameable_in(match)]))
        for kind, given, known in choices:
            for name in (name for name in given if name not in known):
                raise refusal(TABLE, f"there is no {kind} {quoted(name)} here. {hint(str(name), known)}")
        number = arguments.number("The game's number", body.get("number"), 0, arguments.MAX_GAMES - 1)
        return cls(seats, named, number, arguments.number("The variant", body.get("variant", 0), 0, 10**9))

    def table_of(self, match: Match) -> Match:
        specs = [f"{who}:{name}".lstrip(":") for who, name in zip(self.named, self.seats, strict=True)]
        return with_people(match, specs)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
