"""A brawl as one player sees it: everything but the other hands and the decks."""

from typing import Any

from sim.bundled_games.brawl.deck import Deck
from sim.bundled_games.brawl.kernel.blows import attack_value
from sim.bundled_games.brawl.kernel.codes import FORCE_DEFENCE, HOLD, PASS, TAKE_BEER, TAKE_LUCK, Question
from sim.bundled_games.brawl.kernel.targets import kind_of, target_of
from sim.bundled_games.brawl.lingering import borne_by_gang, in_brackets
from sim.bundled_games.brawl.schema import KIND_NAMES
from sim.contract.narration import counted
from sim.contract.presenting import Board, Piece, Presenter, Row, Seat

_TURN_MOVES = {TAKE_LUCK: "take the Luck, and draw", TAKE_BEER: "drink the Beer", PASS: "leave the Beer, and pass"}


def _members(s: Any, p: int) -> list[int]:
    henchmen: list[int] = s.henchmen[p, : s.henchman_count[p]].tolist()
    return [int(s.leader[p]), *henchmen] if s.stands[p] else henchmen


class BrawlPresenter(Presenter):
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._cards = [deck.rows[row].card for row in deck.copies]

    def view(self, s: Any, seat: int) -> dict[str, Any]:
        hand = s.hand[seat, : s.hand_count[seat]].tolist()
        rivals = [p for p in range(s.players) if p != seat]
        return {
            "round": s.round_number,
            "beer": s.beer,
            "luck": s.luck,
            "mana_to_win": s.mana_to_win,
            "cards_in_deck": s.cards_left,
            "attack": self._attack(s) if s.attacking else None,
            "gangs": [self._gang(s, p) for p in s.ring[: s.players].tolist()],
            "rival_cards": [self._card(s, card) for p in rivals for card in _members(s, p)],
            "your_cards": [self._card(s, card) for card in (*_members(s, seat), *hand)],
            "discards": [self._cards[card].name for card in s.discards[: s.discard_count]],
        }

    def board(self, s: Any, seat: int) -> Board:
        seats = [self._seat(s, p, seat) for p in s.ring[: s.players].tolist()]
        facts = {"round": s.round_number, "players_from_left_to_right": [one.player + 1 for one in seats]}
        discards = [self._piece(s, card) for card in s.discards[: s.discard_count].tolist()]
        roller = s.order[min(s.turn, s.players - 1)] + 1
        dice = [
            (f"Player {roller} rolled", [name for kind, name in enumerate(KIND_NAMES) for _ in range(s.rolled[kind])]),
            ("Bank", ["beer"] * s.beer + ["luck"] * s.luck),
            ("Attack die", [str(s.d20)] if s.attacking and s.d20 else []),
        ]
        rows = [Row("deck", [], s.cards_left), Row("discards", discards)]
        return Board(facts, seats, rows, dice, self._attack(s) if s.attacking else "")

    def _piece(self, s: Any, card: int) -> Piece:
        tags = ", ".join(self._cards[card].tags) if card < s.character_count else ""
        return Piece(**self._card(s, card), values=[("Tags", tags)] if tags else [])

    def _seat(self, s: Any, p: int, viewer: int) -> Seat:
        members = [
            self._piece(s, card)._replace(
                health=(int(s.health[card]), int(s.vigor[card])),
                note=in_brackets(s, card).strip(" ()[]"),
                key=str(card),
            )
            for card in _members(s, p)
        ]
        held = s.hand[p, : s.hand_count[p]].tolist()
        known = [self._piece(s, card)._replace(key=f"row {self._deck.copies[card]}") for card in held if p == viewer]
        rows = [Row("", members), Row("hand", known, len(held) - len(known), is_hand=True)]
        notes = self._gang(s, p)["notes"] + ["no leader"] * (not s.stands[p])
        return Seat(p, {}, notes, rows, ("Mana", int(s.mana[p]), s.mana_to_win))

    def cards_in_move(self, s: Any, seat: int, question: int, move: int) -> list[str]:
        match Question(question):
            case Question.TARGET:
                return [str(move)]
            case Question.INFLUENCE if move != HOLD:
                return [f"row {self._deck.all_abilities[move][0]}"]
            case Question.MUGS | Question.PAYER | Question.DEFENCE | Question.INFLUENCE:
                return []
        return [] if move in _TURN_MOVES else [str(target_of(move))]

    def _attack(self, s: Any) -> str:
        attack = f"{self._cards[s.attacker].name} attacks {self._cards[s.target].name} with {KIND_NAMES[s.kind]}"
        return f"{attack}, for {attack_value(s, s.d20)}"

    def _with_health(self, s: Any, card: int) -> str:
        return f"{self._cards[card].name} {s.health[card]}/{s.vigor[card]}{in_brackets(s, card)}"

    def _gang(self, s: Any, p: int) -> dict[str, Any]:
        facts = {"Champion": (s.champions >> p) & 1, f"claim due in round {s.claim_due[p]}": s.claim[p]}
        return {
            "player": f"player {p + 1}",
            "mana": int(s.mana[p]),
            "leader": self._with_health(s, s.leader[p]) if s.stands[p] else None,
            "henchmen": [self._with_health(s, card) for card in s.henchmen[p, : s.henchman_count[p]]],
            "hand": int(s.hand_count[p]),
            "notes": [fact for fact, holds in facts.items() if holds] + borne_by_gang(s, p),
        }

    def _card(self, s: Any, card: int) -> dict[str, Any]:
        row = self._deck.copies[card]
        text = [ability.text for ability in self._deck.abilities[row]]
        if card < s.adventurer_count:
            values = (f"{name} {s.weak[card, k]}/{s.strong[card, k]}" for k, name in enumerate(KIND_NAMES))
            text.insert(0, ", ".join([*values, f"skill {s.skill[card]}+", f"prize {s.prize[card]}"]))
        return {"name": self._cards[card].name, "kind": self._deck.rows[row].spec.kind, "text": "; ".join(text)}

    def question(self, question: int) -> str:
        return Question(question).name.lower()

    def label(self, s: Any, seat: int, question: int, move: int) -> str:
        match Question(question):
            case Question.MUGS:
                return f"drink {counted(move, 'mug')}"
            case Question.PAYER:
                return f"player {move + 1} pays"
            case Question.DEFENCE:
                return "Force defence" if move == FORCE_DEFENCE else "Luck defence"
            case Question.TARGET:
                return f"choose {self._character(s, move)}"
            case Question.INFLUENCE if move == HOLD:
                return "keep it in hand"
            case Question.INFLUENCE:
                row, ability = self._deck.all_abilities[move]
                return f"play {self._deck.rows[row].card.name}: “{ability.text}”"
        return _TURN_MOVES.get(move) or f"{KIND_NAMES[kind_of(move)]} {self._character(s, target_of(move))}"

    def _character(self, s: Any, target: int) -> str:
        p = next(p for p in range(s.players) if target in _members(s, p))
        whose = f"{'leader' if target < s.adventurer_count else 'henchman'} of player {p + 1}"
        return f"{self._cards[target].name} ({whose}, health {s.health[target]})"
