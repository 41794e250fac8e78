"""Qi bouts: the rules in `rules/qi.py`, with the tables and the checks that the bundled game adds."""

from dataclasses import replace

from sim.bundled_games import on_demand
from sim.bundled_games.qi.match import Bout
from sim.contract.design import Design, Stat
from sim.contract.sections import SHARE, Bands, Column, Matrix, Section
from sim.kit.bundling import bundled_game

_RUSSIAN = {
    "kind": "вид",
    "rank": "ранг",
    "attack": "атака",
    "defence": "защита",
    "path": "путь",
    "form": "облик, форма",
    "wound": "рана",
    "qi_spent": "потрачено ци",
}
_SECTIONS = (
    Section(
        "scores",
        "Scores",
        "The rounds for and against each of player 1's fighters at the end of a bout.",
        "scores",
        (
            Column("score", "For", "count", about="The rounds that he won."),
            Column("against", "Against", "count", about="The rounds that he lost."),
            *SHARE,
        ),
        Matrix("score", "against", "Rounds for", "Rounds against", {"rate": "Player 1"}),
        only=("player", "player 1"),
    ),
    Section(
        "damage",
        "Damage",
        "What a fighter takes away from a bout. Unseen damage leaves no wound.",
        "damage",
        (
            Column("player", "Player"),
            Column("level", "Damage", about="How badly he is hurt."),
            Column("harm", "Harm", about="Whether it is bodily or unseen."),
            *SHARE,
        ),
    ),
    Section(
        "worth",
        "What each advantage is worth (exact)",
        "A player's chance to win without and with each, and the gain in points. The net gain also counts the losses "
        "that it saves.",
        "worth",
        (
            Column("player", "Player"),
            Column("change", "Advantage", about="What the player is given."),
            Column("before", "Without", "rate"),
            Column("after", "With", "rate"),
            Column("gain", "Gain", "points"),
            Column("net_gain", "Net gain", "points", about="The gain, and what the other player's chance falls by."),
        ),
    ),
    Section(
        "juniors",
        "Juniors against a senior",
        "A study beside this run, on its settings. Plain juniors initiate and always attack a plain senior, who "
        "follows each plan. They match him where he loses as often as he wins.",
        "juniors",
        (
            Column("senior", "The senior", about="The plan that he follows."),
            Column("juniors", "Juniors", "count", about="How many attack him."),
            Column("win_rate", "He wins", "rate", about="The senior's chance to win."),
            Column("low", "95% interval", "interval"),
            Column("loss_rate", "He loses", "rate", about="His chance to lose."),
        ),
        Matrix("senior", "juniors", "The senior", "Juniors", {"win_rate": "He wins", "loss_rate": "He loses"}),
        brief=0,
        folded=True,
    ),
    Section(
        "qi_curve",
        "Qi over a day",
        "A fighter's share of full qi on each hour. Unless the scenario is a day, this is a study of the same sides "
        "beside the run, in which optimal play is replaced by always attacking.",
        "qi_curve",
        (
            Column("hour", "Hour", "count", about="The hour of the day."),
            Column("group", "Side"),
            Column("mean", "Mean qi", "rate", about="A fighter's share of full qi, on average."),
            Column("empty", "Empty", "rate", about="The share of fighters who have none."),
        ),
        Bands("hour", ("player 1", "player 2"), "Share of full qi", spread=False),
        brief=0,
        folded=True,
    ),
    Section(
        "meetings",
        "Encounters in a day",
        "What comes of it when the two sides cross paths, in the same days.",
        "meetings",
        (
            Column("outcome", "Outcome", about="What comes of a meeting."),
            Column("per_day", "Mean a day", "number", about="How often that happens in a day."),
        ),
    ),
)


_GAME = bundled_game(
    __file__,
    "qi",
    _RUSSIAN,
    credit="The rules are the game's authors'. The rulings, the passports, the chances and recovery times are ours.",
    match=Bout,
    sections=_SECTIONS,
    tables=on_demand("qi.tables:make_tables"),
    solve=on_demand("qi.tables:solve"),
    studies=on_demand("qi.tables:studies"),
    design=Design(
        curve="score",
        stats=(Stat("attack", "fighters"), Stat("defence", "fighters")),
        styles=("reader", "always-attack", "protect-lead"),
        rulings={"scenario": ()},
        fielded=True,
    ),
)
_GAME.schema.settings.if_unstored = {"interruption_percent": 0}
GAME = replace(_GAME, endings=_GAME.endings[:-1])  # A bout or a day is never unfinished.
