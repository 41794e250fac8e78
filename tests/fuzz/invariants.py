"""What must hold of any game that is played, whatever its cards."""

import json

import numpy as np

from sim.bundled_games.brawl.kernel.codes import AT_ODDS, MAX_AMOUNT, TURNS_LEFT
from sim.compile.layout import blank
from sim.frontend.python.callbacks import linked
from sim.stepping.positions import Playthrough

GAMES = 4


def assert_sound_brawl(s, fallen):
    gangs = range(s.players)
    serving = [s.henchmen[p, : s.henchman_count[p]].tolist() for p in gangs]
    leaders = [int(s.leader[p]) for p in gangs if s.stands[p]]
    places = [s.leader_deck[: s.leaders_left], s.brawl_deck[: s.cards_left], s.discards[: s.discard_count], leaders]
    places += [*serving, *(s.hand[p, : s.hand_count[p]] for p in gangs), np.flatnonzero(fallen)]
    assert sorted(card for place in places for card in place) == list(range(s.card_count))
    assert fallen.max() <= 1
    assert all(0 < s.health[card] <= s.vigor[card] for group in (leaders, *serving) for card in group)
    assert not any(s.relation[s.leader[p], card] & AT_ODDS for p in gangs for card in serving[p])
    assert s.standing == len(leaders)
    assert s.standing > 1 or not s.under_way
    assert s.mana.min() >= 0
    assert 0 <= s.counters.min() <= s.counters.max() <= MAX_AMOUNT
    assert s.skips.min() >= 0
    assert s.lasting_count <= s.lasting_room
    assert (s.lasting[: s.lasting_count, TURNS_LEFT] >= 0).all()
    assert 0 <= s.beer + s.luck <= s.dice
    assert [s.seat[p] for p in s.ring[: s.players]] == list(gangs)
    most = max([1] + [s.mana[p] for p in gangs if s.stands[p]])
    assert s.champions == sum(1 << p for p in gangs if s.stands[p] and s.mana[p] == most)


def _brawl(s):
    assert_sound_brawl(s, s.knocked_out[: s.adventurer_count])


def _pillar(s):
    assert s.first_move.min() >= 0
    assert s.first_move.sum() == 1


def _qi(s):
    count = s.fighters
    assert 0 <= s.store[:count].min() <= s.store[:count].max() <= s.full_qi
    assert 0 <= s.hurt[:count].min() <= s.hurt[:count].max() <= 3
    assert s.bouts[:count].max() <= s.max_bouts


def _fudge(s):
    assert not s.fighting[s.fighters :].any()
    assert s.cover.min() >= 0
    assert s.wound.min() >= 0
    assert s.totals[:, 2].max() <= 1  # None drops out twice.


def _uprising(s):
    assert s.standing & s.dead == 0
    assert s.fighting_for[0] & s.fighting_for[1] == 0
    assert all(0 < s.health[i] <= s.full_health[i] for i in range(s.slot_count) if s.standing >> i & 1)
    assert (s.fights_won <= s.fights_fought).all()


AT_THE_END = {"brawl": _brawl, "pillar": _pillar, "qi": _qi, "fudge": _fudge, "uprising": _uprising}


def _assert_possible(match, outcomes):
    longest = getattr(match.content.settings, "max_rounds", 10**6) * len(getattr(match, "waves", [0]))
    for rounds, winner, ending in outcomes[["rounds", "winner", "ending"]].tolist():
        assert 0 <= rounds <= longest
        assert -1 <= winner < len(match.players)
        assert 0 <= ending < len(match.game.endings)


def play(match, seed):
    """A game alone on a fresh record, then a batch that ends with that game, which must go the same way."""
    machine = match.machine
    states = linked(machine.state, match.pack())
    states["seed"] = seed
    kernel, alone, batch = machine.compiled(), blank(machine.outcome), blank(machine.outcome, GAMES)
    kernel(states, alone, GAMES - 1)
    if match.game.name in AT_THE_END:
        AT_THE_END[match.game.name](states[0])
    kernel(states, batch, 0)
    assert batch[-1:].tobytes() == alone.tobytes()
    _assert_possible(match, batch)


def assert_adds_up(result):
    document = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert sum(document["endings"].values()) == document["games"]
    assert sum(player["wins"] for player in document["players"]) <= document["games"]


def replay(match, seed):
    job = match.job(seed)
    batch = blank(job.machine.outcome, GAMES)
    job.machine.compiled()(linked(job.machine.state, job.states), batch, 0)
    _assert_possible(match, batch)
    end = Playthrough(match, seed, 1).first_position()
    assert end.story and [end._halt.rounds, end._halt.winner] == [batch[name][1] for name in ("rounds", "winner")]
