"""P1 to P15, a step at a time. A round is a lap of the dance or an exchange of the clash."""

from sim.bots.learning.words import word_inputs
from sim.bots.solving.steps import NOBODY, TABLE, decider, explorable_kernel, finish, scripter
from sim.bundled_games.pillar.state import (
    BLOODLESS,
    BOTH,
    CIRCLING,
    CLASH,
    CLASH_THROW,
    DANCE,
    DANCE_LINES,
    DANCE_THROW,
    FACE_NAMES,
    FACES,
    FIST,
    IRON_FIST,
    KNIVES,
    MASTER_KNIVES,
    MOVE_LINES,
    OPENING,
    PEACE,
    PIPE,
    RETURN_THROW,
    STANDOFF,
    THROW,
    TOMAHAWK,
    TRAITS,
    WEAPON,
    Dance,
    Feature,
    Move,
    Note,
    State,
)
from sim.compile.jit import routine, rule
from sim.core.dice import roll
from sim.core.expression_machine import evaluator
from sim.core.log import note
from sim.frontend.declarations.columns import is_listed
from sim.frontend.words import number_of

_ANY = -1
_FACE_WORDS = tuple(map(number_of, FACE_NAMES))
_TRAIT_WORDS = tuple(map(number_of, TRAITS))
_DISARMS, _PEACE, _BOTH = map(number_of, ("disarms", "peace", "both"))


@rule
def _has(s: State, p: int, trait: int) -> bool:
    """The traits are the features from IRON_FIST on."""
    return is_listed(s.traits, p, _TRAIT_WORDS[trait - Feature.IRON_FIST])


@rule
def _roll_face(s: State) -> int:
    face = roll(s, TABLE, 6) - 1
    if face == 5:
        for named in range(len(_FACE_WORDS)):
            if _FACE_WORDS[named] == s.sixth_face:
                face = named
    return face


@rule
def _read(s: State, feature: int, other: int, _: int) -> float:
    p = s.me ^ other
    if feature == Feature.MODIFIER:
        return float(s.modifier[p])
    if feature <= Feature.NO_PEACE:
        return 1.0 if _has(s, p, feature) else 0.0
    if feature == Feature.MISSED:
        return float(s.missed[p])
    if feature == Feature.MOVES_FIRST:
        return 1.0 if s.first == p else 0.0
    if feature == Feature.LAP:
        return float(s.rounds)
    return float(s.turns * (s.stage == CIRCLING) if feature == Feature.MOVES else s.gap)


_decide = decider(scripter(evaluator(_read)))
INPUTS = word_inputs("pillar", _read, Feature, Feature.LAP, {"dance": Dance, "move": Move})
describe = INPUTS.describe.function()


@rule
def _end(s: State, ending: int, winner: int) -> None:
    """What no table needs is forgotten, so that ends which differ in nothing else are one."""
    s.stage = s.turns = s.beat = s.attacker = s.thrower = s.gap = s.missed[0] = s.missed[1] = 0
    finish(s, ending, winner)


@rule
def _throw_kills(s: State, p: int) -> bool:
    """P5: each rolls and adds his modifier; the thrower needs only to equal the other."""
    his = roll(s, TABLE, s.throw_die)
    others = roll(s, TABLE, s.throw_die)
    kills = his + s.modifier[p] >= others + s.modifier[1 - p]
    note(s, Note.THROW, p, his, others, kills)
    return kills


@rule
def _open(s: State) -> None:
    """P2: a roll with ties rerolled is a fair coin."""
    s.first = roll(s, TABLE, 2) - 1
    s.gap = s.places // 2
    s.stage = DANCE if s.laps else CIRCLING
    note(s, Note.FIRST, s.first, 0, 0, 0)


@rule
def _dance(s: State) -> None:
    """P3, P4: one fighter's chance to throw, before his first step of a lap. The steps themselves change nothing."""
    p = s.me = s.first ^ (s.turns & 1)
    s.rounds = s.turns // 2 + 1
    if p == s.first:
        note(s, Note.LAP, s.rounds, 0, 0, 0)
    if not s.missed[p] and _decide(s, p, DANCE_LINES, 0b11, _ANY, Dance.HOLD) == Dance.THROW:
        face = _roll_face(s)
        note(s, Note.DECLARES, p, face, 0, 0)
        if face == TOMAHAWK:
            if _throw_kills(s, p):
                _end(s, DANCE_THROW, p)
                return
            s.missed[p] = 1
    s.turns += 1
    if s.turns == 2 * s.laps:
        s.stage = CIRCLING
        s.turns = 0
        if s.lost_tomahawk != _DISARMS:
            s.missed[0] = s.missed[1] = 0


@rule
def _circle(s: State) -> None:
    """P6: attack from the next place, or step. From opposite, either way is a step closer."""
    p = s.me = s.first ^ (s.turns & 1)
    closing = Move.ATTACK.value if s.gap == 1 else Move.APPROACH.value
    legal = 1 << closing | int(s.gap < s.places // 2) << Move.RETREAT.value
    move = _decide(s, p, MOVE_LINES, legal, _ANY, closing)
    s.gap += int(move == Move.RETREAT) - int(move == Move.APPROACH)
    note(s, Note.MOVE, p, move, s.gap, s.turns)
    s.turns += 1
    if move == Move.ATTACK:
        s.stage = CLASH
        s.turns = 0
        s.attacker = p
    elif s.turns == s.max_moves:
        _end(s, STANDOFF, NOBODY)


@rule
def _weapon(s: State, p: int, face: int) -> int:
    """P7, then P4's disarming, to which no trait applies, then the traits of P8 and P10."""
    if face == PIPE and _has(s, p, Feature.NO_PEACE):
        face = BOTH
    if s.missed[p] and (face == TOMAHAWK or face == BOTH):
        return FIST if face == TOMAHAWK else KNIVES
    if face == FIST and _has(s, p, Feature.IRON_FIST):
        return IRON_FIST
    return MASTER_KNIVES if face == KNIVES and _has(s, p, Feature.MASTER_KNIVES) else face


@rule
def _beats(s: State, mine: int, his: int) -> bool:
    """P8 and P10 to P12, for two weapons that have not made peace."""
    if mine == IRON_FIST or his == IRON_FIST:
        return (his != BOTH and his != IRON_FIST) if mine == IRON_FIST else mine == BOTH
    if mine == MASTER_KNIVES:
        return his != MASTER_KNIVES and not (his == BOTH and s.master_knives_vs_both == _BOTH)
    if mine == BOTH:
        return his != BOTH and (his != MASTER_KNIVES or s.master_knives_vs_both == _BOTH)
    return his == FIST and mine != FIST


@rule
def _clash_goes_on(s: State) -> None:
    """P14, P15."""
    s.turns = s.turns + 1
    s.beat = FACES
    s.thrower = 0
    if s.turns == s.max_exchanges:
        _end(s, STANDOFF, NOBODY)


@rule
def _exchange(s: State) -> None:
    p = s.attacker
    q = 1 - s.attacker
    faces = _roll_face(s), _roll_face(s)
    mine = _weapon(s, p, faces[0])
    his = _weapon(s, q, faces[1])
    s.rounds += 1
    note(s, Note.EXCHANGE, p, faces[0] * 8 + mine, faces[1] * 8 + his, s.turns + 1)
    iron = (mine == IRON_FIST or his == IRON_FIST) and s.pipe_vs_iron_fist != _PEACE
    if (mine == PIPE or his == PIPE) and not iron:
        _end(s, PEACE, NOBODY)  # P9
    elif _beats(s, mine, his):
        _end(s, BLOODLESS if mine == IRON_FIST else WEAPON, p)
    elif _beats(s, his, mine):
        _end(s, BLOODLESS if his == IRON_FIST else WEAPON, q)
    elif mine == TOMAHAWK or his == TOMAHAWK:
        s.beat = THROW
        s.thrower = p if mine == TOMAHAWK else q
    else:
        _clash_goes_on(s)


@rule
def _throw_in_clash(s: State) -> None:
    """P13: after a miss the other throws back, if he is armed. Then the first thrower is the attacker."""
    p = s.thrower if s.beat == THROW else 1 - s.thrower
    if _throw_kills(s, p):
        _end(s, CLASH_THROW, p)
    elif s.beat == THROW and not s.missed[1 - p]:
        s.beat = RETURN_THROW
    else:
        s.attacker = s.thrower
        _clash_goes_on(s)


@routine
def _step(s: State) -> None:
    if s.stage == OPENING:
        _open(s)
    elif s.stage == DANCE:
        _dance(s)
    elif s.stage == CIRCLING:
        _circle(s)
    elif s.beat == FACES:
        _exchange(s)
    else:
        _throw_in_clash(s)


@rule
def _clear(s: State) -> None:
    s.first = 0  # The rest of the position was cleared when the last game ended.


@rule
def _count(s: State) -> None:
    s.mover_wins[2 if s.winner == NOBODY else s.winner ^ s.first] += 1


play = explorable_kernel(_clear, _step, _count)
