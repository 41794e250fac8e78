"""Fudge conflicts: the rules in `rules/fudge.py`, with the tables and the checks that the bundled game adds."""

from sim.bundled_games import on_demand
from sim.bundled_games.fudge.match import Conflict
from sim.contract.design import Design, Stat
from sim.contract.sections import GAIN, SHARE, WIN_RATE, Bands, Column, Effects, Matrix, Section
from sim.kit.bundling import bundled_game

_RUSSIAN = {
    "level": "уровень",
    "standing": "положение",
    "initiative": "инициатива",
    "will": "воля",
    "count": "численность",
    "cover": "укрытие",
    "level_circumstances": "поправка к уровню",
    "standing_circumstances": "поправка к положению",
    "direction": "направление",
    "target": "цель",
    "ratings": "оценки",
}
_SECTIONS = (
    Section(
        "sides",
        "Sides",
        "Level and standing count circumstances and numbers, not fronts. The last columns count actions per conflict.",
        "sides",
        (
            Column("name", "Side"),
            Column("player", "Player"),
            Column("level", "Level", "count", about="What the side adds to its rolls."),
            Column("standing", "Standing", "count", about="How well placed the side is at the start."),
            Column("drop_rate", "Drops out", "rate", about="The share of conflicts in which it drops out."),
            Column("low", "95% interval", "interval"),
            Column("mean_wound", "Wound", "number", about="The wound that it ends with, on average."),
            *(
                Column(key, key.capitalize(), "number", about="How often it takes this action.")
                for key in ("ordinary", "attack", "defend", "rescue")
            ),
        ),
    ),
    Section(
        "worth",
        "What each change is worth",
        "The same conflicts with all of one player's sides changed: his chance to win, and the gain in points.",
        "worth",
        (
            Column("player", "Player"),
            Column("change", "Change", about="What is changed."),
            Column("before", "Without", "rate"),
            Column("after", "With", "rate"),
            *GAIN,
        ),
        Effects(("player", "change"), "gain", "Points of win rate"),
    ),
    Section(
        "odds",
        "Win chance by level and standing",
        "Player 1's chance with all his sides moved up or down together. The steps shown are his first side's.",
        "odds",
        (
            Column("level", "Level", "count", about="What the side adds to its rolls."),
            Column("standing", "Standing", "count", about="How well placed the side is at the start."),
            *WIN_RATE,
        ),
        Matrix("level", "standing", "Level", "Standing", {"win_rate": "Player 1 wins"}),
        brief=0,
        folded=True,
    ),
    Section(
        "standing_curve",
        "Standing curve",
        "A side's standing at the end of each round, among the conflicts in which it fought that round.",
        "standing_curve",
        (
            Column("round", "Round", "count"),
            Column("group", "Side"),
            Column("games", "Games running", "count"),
            Column("observed", "With this side", "count", about="The conflicts in which this side still fought."),
            Column("mean", "Mean", "number"),
        ),
        Bands("round", (), "Standing", spread=False),
        brief=0,
        folded=True,
    ),
    Section(
        "wounds",
        "Wounds",
        "The wound with which each side ends, blows included. 12 stands for 12 or more.",
        "wounds",
        (Column("side", "Side"), Column("wound", "Wound", "count", about="The wound that it ends with."), *SHARE),
        Matrix("side", "wound", "Side", "Wound", {"rate": "Share of conflicts"}),
        brief=0,
        folded=True,
    ),
)


GAME = bundled_game(
    __file__,
    "fudge",
    _RUSSIAN,
    credit="The house rule is its author's. The rulings, the sides, the scenarios and the strategies are ours.",
    match=Conflict,
    sections=_SECTIONS,
    tables=on_demand("fudge.tables:make_tables"),
    solve=on_demand("fudge.studies:solve"),
    solve_best=on_demand("fudge.studies:solve_best"),
    studies=on_demand("fudge.studies:sampled"),
    design=Design(
        curve="standing",
        stats=tuple(Stat(name, "sides") for name in ("level", "standing", "initiative", "will")),
        styles=("balanced", "all-out", "opportunist"),
        rulings={"terrible": (-3, -2)},
        fielded=True,
    ),
)
