"""Telling a brawl from the kernel's log. Each kind of note has a method of the same name."""

from collections.abc import Iterator, Sequence

from sim.bundled_games.brawl.deck import Deck
from sim.bundled_games.brawl.kernel.codes import (
    CLAIM,
    DRAW,
    FORCE_DEFENCE,
    LAST_STANDING,
    MAX_CHAIN,
    MAX_LASTING,
    NOBODY,
    Note,
)
from sim.bundled_games.brawl.kernel.lasting import is_personal
from sim.bundled_games.brawl.lingering import borne_by_gang, each_turn, in_brackets, with_turns
from sim.bundled_games.brawl.schema import KIND_NAMES, Settings
from sim.contract.narration import DETAIL, HEADING, TURN, BaseNarrator, Line, Lines, Told, counted
from sim.frontend.languages.players import Player


class Narrator(BaseNarrator):
    notes = Note

    def __init__(self, deck: Deck, players: Sequence[Player], settings: Settings) -> None:
        self._deck = deck
        self._players = players
        self._settings = settings
        self._names = [deck.rows[row].card.name for row in deck.copies]
        self._faces: list[int] = []
        self._ring: list[str] = []
        self._last_played = NOBODY

    def opening(self) -> Lines:
        return [(HEADING, "The deal")]

    def closing(self) -> Lines:
        return [(HEADING, "The end"), *self._standings(TURN), (TURN, self._ending())]

    def _gang(self, p: int) -> str:
        return self._players[p].name

    def _standings(self, depth: int) -> Iterator[Line]:
        s = self.s
        for p, player in enumerate(self._players):
            henchmen = s.henchmen[p, : s.henchman_count[p]]
            hand = s.hand[p, : s.hand_count[p]]
            members = [s.leader[p], *henchmen] if s.stands[p] else henchmen
            listed = [f"{self._names[card]} {s.health[card]}/{s.vigor[card]}{in_brackets(s, card)}" for card in members]
            gang = f"{player.name}: {s.mana[p]} mana; {', '.join(listed if s.stands[p] else ['no leader', *listed])}"
            gang = "; ".join([gang, *borne_by_gang(s, p)])
            if len(hand):
                held = ", ".join(self._names[card] for card in hand)
                yield Line(depth, f"{gang}; holds {held}.", 1 << p, f"{gang}; holds {counted(len(hand), 'card')}.")
            else:
                yield Line(depth, f"{gang}.")

    def _ending(self) -> str:
        s = self.s
        if s.ending == DRAW:
            return "Nobody is left standing. It is a draw."
        if s.ending not in (CLAIM, LAST_STANDING):
            return f"After {counted(s.round_number, 'round')} the brawl is still going. It is recorded as unfinished."
        name = self._names[s.leader[s.winner]]
        how = f"{name}'s claim holds" if s.ending == CLAIM else f"{name} is the last one standing"
        # B26. The game's key is random, and no die of the game is spent on this.
        fate = "The watch arrives and makes an arrest." if s.game_key & 1 else "The winner teleports home."
        return f"{how}: {self._gang(s.winner)} wins in round {s.round_number}. {fate}"

    def leader(self, p: int, card: int, health: int, _: int) -> Told:
        return f"{self._names[card]} (health {health}, wisdom {self.s.wisdom[card]}) leads for {self._gang(p)}."

    def henchman(self, p: int, card: int, health: int, _: int) -> Told:
        return f"{self._names[card]} (health {health}) joins {self._gang(p)}."

    def influence(self, p: int, card: int, *_: int) -> Told:
        goes = f"goes to the hand of {self._gang(p)}."
        return [Line(DETAIL, f"{self._names[card]} {goes}", 1 << p, f"A card {goes}")]

    def refused(self, p: int, card: int, *_: int) -> Told:
        return f"{self._names[card]} is drawn by {self._gang(p)}, but cannot join that gang."

    def homeless(self, _p: int, card: int, *_: int) -> Told:
        return f"{self._names[card]} finds no leader to serve, and goes back in the deck."

    def reshuffle(self, *_: int) -> Told:
        return "The discards are shuffled into a new brawl deck."

    def no_card(self, p: int, *_: int) -> Told:
        return f"There is no brawl card left for {self._gang(p)} to draw."

    def no_leader(self, *_: int) -> Told:
        return "No adventurer is left to take over."

    def seat(self, p: int, seat: int, *_: int) -> Told:
        self._ring = [*self._ring[:seat], self._gang(p)]
        if len(self._ring) < len(self._players):
            return None
        return [(TURN, f"Seats, from left to right: {', '.join(self._ring)}.")]

    def turn(self, p: int, card: int, round_: int, turn: int) -> Told:
        self._last_played = NOBODY
        heading = [(HEADING, f"Round {round_}")] if turn == 0 else []
        who = self._names[card] if card != NOBODY else "The leaderless gang"
        return [*heading, (TURN, f"{who} ({self._gang(p)}, {self._players[p].strategy})")]

    def dice(self, faces: int, used: int, *_: int) -> Told:
        self._faces += [faces // 6**i % 6 + 1 for i in range(used)]
        return None

    def bank(self, beer: int, luck: int, *_: int) -> Told:
        faces = self._faces
        self._faces = []
        symbols = [self._settings.faces.split()[face - 1] for face in faces]
        attacks = ", ".join(f"{kind} {symbols.count(kind)}" for kind in KIND_NAMES if kind in symbols) or "no attack"
        rolls = f"Rolls {' '.join(map(str, faces))}: {attacks}." if faces else "No die is free to roll."
        return f"{rolls} The bank has {beer} Beer and {luck} Luck."

    def luck(self, *_: int) -> Told:
        return "Takes the Luck."

    def drink(self, p: int, mugs: int, payer: int, _: int) -> Told:
        bill = "on the house" if payer == NOBODY else "and pays" if payer == p else f"on {self._gang(payer)}"
        return f"Drinks {mugs} Beer, {bill}."

    def no_attack(self, *_: int) -> Told:
        return "Has nobody to attack."

    def attack(self, _card: int, target: int, kind: int, dice: int) -> Told:
        return f"Attacks {self._names[target]} with {KIND_NAMES[kind]} ({counted(dice, 'die', 'dice')})."

    def d20(self, again: int, face: int, *_: int) -> Told:
        return f"The d{self._settings.attack_die} {'is rolled again and ' if again else ''}shows {face}."

    def called_off(self, *_: int) -> Told:
        return "The attack comes to nothing."

    def value(self, value: int, face: int, skill: int, flags: int) -> Told:
        if face <= self._settings.miss_up_to:
            return "A miss."
        size = f"{'strong' if flags & 1 else 'weak'} attack (skill {skill}+) of {value}"
        if face == self._settings.attack_die:
            return f"A natural {face}: an unblockable {size}."
        return f"An unblockable {size}." if flags & 2 else f"A {size}."

    def block_roll(self, _p: int, card: int, face: int, _: int) -> Told:
        return f"{self._names[card]} rolls {face} to block."

    def blocked(self, _p: int, card: int, defence: int, _: int) -> Told:
        return f"{self._names[card]} blocks with the {'Force' if defence == FORCE_DEFENCE else 'Luck'} defence."

    def wound(self, _p: int, card: int, taken: int, left: int) -> Told:
        return f"{self._names[card]} loses {taken} health and has {left}."

    def knockout(self, _p: int, card: int, *_: int) -> Told:
        return f"{self._names[card]} is knocked out."

    def heal(self, _p: int, card: int, healed: int, health: int) -> Told:
        return f"{self._names[card]} heals {healed} and has {health}." if healed else None

    def mana(self, p: int, change: int, mana: int, _: int) -> Told:
        verb = "gains" if change > 0 else "loses"
        return f"{self._gang(p).capitalize()} {verb} {abs(change)} mana and has {mana}." if change else None

    def claim(self, p: int, due: int, *_: int) -> Told:
        return f"{self._gang(p).capitalize()} makes a claim, which falls due at the end of round {due}."

    def claim_void(self, p: int, for_mana: int, *_: int) -> Told:
        return f"The claim of {self._gang(p)} is void{', for want of mana' if for_mana else ''}."

    def ability(self, _p: int, card: int, a: int, _: int) -> Told:
        if card == self._last_played:
            return None
        return f"{self._names[card]}: “{self._deck.all_abilities[a][1].text}”."

    def chance(self, face: int, card: int, a: int, _: int) -> Told:
        hits, out_of = self.s.chance[a]
        return f"{self._names[card]} needs {hits} or less on a d{out_of}, and rolls {face}."

    def play(self, p: int, card: int, a: int, _: int) -> Told:
        self._last_played = card
        return f"{self._gang(p).capitalize()} plays {self._names[card]}: “{self._deck.all_abilities[a][1].text}”."

    def cancelled(self, _p: int, card: int, *_: int) -> Told:
        return f"{self._names[card]} is cancelled."

    def discard(self, p: int, card: int, *_: int) -> Told:
        return f"{self._gang(p).capitalize()} discards {self._names[card]}."

    def steal_influence(self, p: int, card: int, q: int, _: int) -> Told:
        thief = self._gang(p).capitalize()
        whose = f"from {self._gang(q)}."
        return [
            Line(DETAIL, f"{thief} takes {self._names[card]} {whose}", 1 << p | 1 << q, f"{thief} takes a card {whose}")
        ]

    def leaves(self, p: int, card: int, *_: int) -> Told:
        return f"{self._names[card]} leaves {self._gang(p)}."

    def swap(self, p: int, q: int, *_: int) -> Told:
        return f"{self._gang(p).capitalize()} and {self._gang(q)} swap seats."

    def spill(self, *_: int) -> Told:
        return "The bank is emptied."

    def counters(self, _p: int, card: int, change: int, now: int) -> Told:
        verb = "gains" if change > 0 else "loses"
        return f"{self._names[card]} {verb} {counted(abs(change), 'counter')} and has {now}." if change else None

    def lasts(self, bearer: int, f: int, amount: int, turns: int) -> Told:
        who = self._names[bearer] if is_personal(self.s.lasting_effect[f]) else self._gang(bearer).capitalize()
        return f"{who} {with_turns(self.s, f, amount, turns)}."

    def acts(self, card: int, f: int, amount: int, left: int) -> Told:
        more = f"{counted(left, 'turn')} after this" if left else "the last turn"
        return f"From {self._names[card]}: {each_turn(self.s, f, amount)} ({more})."

    def wears_off(self, card: int, f: int, amount: int, _: int) -> Told:
        return f"The {each_turn(self.s, f, amount)} from {self._names[card]} wears off."

    def no_room(self, *_: int) -> Told:
        return f"{MAX_LASTING} effects are lasting already, so this one does not begin."

    def must_skip(self, p: int, turns: int, *_: int) -> Told:
        return f"{self._gang(p).capitalize()} must skip {counted(turns, 'turn')}."

    def skipped(self, *_: int) -> Told:
        return "Skips the turn."

    def choice(self, p: int, card: int, q: int, _: int) -> Told:
        chosen = "has nobody to choose" if card == NOBODY else f"chooses {self._names[card]} ({self._gang(q)})"
        return f"{self._gang(p).capitalize()} {chosen}."

    def chain_cut(self, *_: int) -> Told:
        return f"Cards keep setting each other off. The chain is stopped after {MAX_CHAIN} events."

    def round_end(self, round_: int, *_: int) -> Told:
        return [(TURN, f"End of round {round_}")]

    def standings(self, *_: int) -> Told:
        return list(self._standings(DETAIL))
