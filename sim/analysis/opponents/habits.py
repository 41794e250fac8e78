"""What a trained bot has learned: the moves that it makes, and when, beside the default bot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.naming import names_by_folded_id
from sim.analysis.shared.seating import as_rated, expert_file, learns
from sim.base.errors import Problems, quoted
from sim.bots.learning.habits import Habit, habits_of
from sim.bots.learning.strategy_file import FoundPlan, Weights, weights_of
from sim.bots.strong_bots import SeatsStrongBots
from sim.contract.game import Match
from sim.contract.sections import Column, Section
from sim.frontend.languages.players import EXPERT
from sim.frontend.words import is_word, name_of
from sim.loading.matches import seated

_TOLD = 4
_USUAL = 0.7  # Times in a game.
_APART = 3  # Rounds.
_MOST_STEPS = 8
_GREAT = 0.85
_OFTEN = 200
_NEVER = 0.005
_CLEAR = 0.25
_FIGURES = ("made", "share", "round")


def section_for(default: str) -> Section:
    return Section(
        "habits",
        "What it learned",
        f"With the same bot in every seat: how often a player makes each move in a game, in what share of the "
        f"decisions that offer it, and in which round on average. The last three columns are those of {default}.",
        "habits",
        (
            Column("question", "Question", about="What the player is asked."),
            Column("move", "Move", about="The move, or the card that it plays or takes."),
            Column("made", "Times a game", "number", about="How often a player makes the move in a game."),
            Column("share", "Of its chances", "rate", about="The share of his chances at which he makes it."),
            Column("round", "Usual round", "number", about="The round in which he makes it, on average."),
            Column(
                "default_made",
                f"{default}: times",
                "number",
                about="The same three figures follow for the game's default bot.",
            ),
            Column("default_share", "Of its chances", "rate", about="The share of his chances at which he makes it."),
            Column("default_round", "Usual round", "number", about="The round in which he makes it, on average."),
        ),
        brief=16,
        top=True,
    )


def _figures(habit: Habit | None, seats: int) -> list[float]:
    if not habit:
        return [0.0, float("nan"), float("nan")]
    return [habit.made / seats, habit.made / habit.offered, habit.rounds / habit.made if habit.made else float("nan")]


def _shown(move: int | str, names: Mapping[str, str]) -> str:
    """Moves of several parts are counted together under their first word or card."""
    if isinstance(move, int) and is_word(-move):
        return f"({_shown(name_of(-move), names)}, ...)"
    return names.get(str(move), str(move))


def habits_table(match: SeatsStrongBots, weights: Weights, seed: int, games: int) -> pd.DataFrame:
    """Count how often the network makes each move, beside the default bot.

    `match` has the default bots. The moves in which the two differ most come first.
    """
    players = len(match.players)
    names = names_by_folded_id(match)
    records = match.learners([player.who for player in match.players]).pack_scripts(), match.pack_scripts()
    for states in records:
        states["seed"] = seed
    own, usual = (
        habits_of(match.machine, match.inputs(), states, players, one, games)
        for states, one in zip(records, (weights, None), strict=True)
    )
    rows = [
        (
            str(question),
            str(move) if move in names else "",
            _shown(move, names),
            own[question, move].offered if (question, move) in own else 0,
            *(figure for one in (own, usual) for figure in _figures(one.get((question, move)), games * players)),
        )
        for question, move in sorted({*own, *usual}, key=str)
    ]
    columns = ["question", "id", "move", "offered", *_FIGURES, *(f"default_{name}" for name in _FIGURES)]
    table = pd.DataFrame(rows, columns=columns)
    gap = (table.share - table.default_share).abs().fillna(0) * (table.offered >= _OFTEN) + (table.id != "")
    return table.iloc[(-gap).argsort(kind="stable")].reset_index(drop=True)


def card_habits(match: Match, seed: int, games: int) -> Found | None:
    """Say when `expert` plays or takes each card, beside the default bot. None where no move is a card."""
    design = match.game.design
    default = seated(match.game, match.content, None, Problems())
    if not (design.dealt or design.chosen) or not learns(rated := as_rated(default)):
        return None
    assert isinstance(default, SeatsStrongBots)
    table = habits_table(default, weights_of(expert_file(rated)), seed, games)
    section = section_for(default.players[0].strategy)
    columns = tuple(replace(one, label=f"{EXPERT}: a game") if one.key == "made" else one for one in section.columns)
    section = replace(section, title="When it is played", columns=columns)
    cards = table[table.id != ""].reset_index(drop=True)
    return Found("", [], {"habits": cards}, (section,), {"games": games}) if len(cards) else None


def _times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(round(count), f"{count:.0f} times")


def rules_of_thumb(table: pd.DataFrame) -> list[str]:
    """For each question whose moves have their own times of the game, say in which order it makes them."""
    usual = table[(table.made >= _USUAL) & (table.id != "")].sort_values("round", kind="stable")
    told = []
    for question, moves in usual.groupby("question", sort=False):
        if 1 < len(moves) <= _MOST_STEPS and np.ptp(moves["round"]) >= _APART:
            rows = moves.to_dict("records")
            steps = (f"{row['move']} {_times(row['made'])}, around round {row['round']:.0f}" for row in rows)
            told.append(f"To play as it does, at {quoted(question)} take {'; then '.join(steps)}.")
    return told


def plans_in_words(match: Match, plans: Sequence[FoundPlan]) -> list[str]:
    """Tell the strongest plans that it had missed, one for each set of moves, unless a stronger one has any of them."""
    names = names_by_folded_id(match)
    told: list[str] = []
    seen = set[Any]()
    for plan in plans:
        moves = {move for _, move, _ in plan.moves}
        if plan.score >= _GREAT and not moves & seen and len(told) < _TOLD:
            steps = (f"{_shown(move, names)} up to {_times(times)}" for _, move, times in plan.moves)
            told.append(
                f"It found a plan that won {plan.score:.0%} of games until it had learned to answer it: from round "
                f"{max(plan.first_round, 1)} on, take {' and '.join(steps)}."
            )
        seen |= moves
    return told


def in_words(table: pd.DataFrame, default: str) -> list[str]:
    """Describe the habits in sentences: those about cards, if any move is a card."""
    table = table[(table.offered >= _OFTEN) & ((table.id != "") | all(table.id == ""))]
    never = table[table.share < _NEVER]
    gap = table.share - table.default_share.fillna(0)
    keen = table[(gap > _CLEAR) | ((table.made > 0.3) & (table.made > 3 * table.default_made))]
    told = [
        f"At {quoted(row.question)} it picks {row.move} {row.made:.1f} times a game, around round {row.round:.0f}, "
        f"where {default} does so {row.default_made:.1f} times."
        for row in keen.sort_values("made", ascending=False, kind="stable").head(_TOLD).itertuples()
    ]
    told += [
        f"At {quoted(row.question)} it holds {row.move} back, and picks it at {row.share:.0%} of its chances, around "
        f"round {row.round:.0f}. For {default} that is {row.default_share:.0%}, around round {row.default_round:.0f}."
        for row in table[(gap < -_CLEAR) & (table.share >= _NEVER)].head(_TOLD).itertuples()
    ]
    return told + [
        f"At {quoted(question)} it hardly ever picks {listed(moves.move, 8)}."
        for question, moves in never.groupby("question", sort=False)
    ]
