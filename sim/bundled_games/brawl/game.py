"""The brawl, as the engine knows it."""

from sim.bundled_games import on_demand
from sim.bundled_games.brawl.match import Brawl
from sim.bundled_games.brawl.schema import KIND_NAMES, SCHEMA
from sim.contract.capabilities import DRAWN_ORDER
from sim.contract.design import Design, Measure, Stat
from sim.contract.game import Game
from sim.contract.sections import WIN_RATE, Bands, Column, Intervals, Section


def _cards(name: str, kind: str, used: str) -> Section:
    knocked_out = (
        [Column("knocked_out_per_entry", "Out", "rate", about="How often it is knocked out, once it is in play.")]
        if kind != "influence"
        else []
    )
    return Section(
        name,
        name.capitalize(),
        f"The win rate of the gangs that drew each {kind} in the opening deal. The last columns are means for each "
        f"time that it entered play: {used}, and the damage and mana that it brought.",
        "cards",
        (
            Column("name", "Card"),
            Column("name_ru", "In Russian", wide=True, about="Its Russian name."),
            Column("dealt", "Dealt", "count"),
            *WIN_RATE,
            Column(
                "used_per_entry", "Used", "number", about="Its attacks, uses or plays, each time that it enters play."
            ),
            *knocked_out,
            Column(
                "damage_per_entry",
                "Damage",
                "number",
                about="The health that it takes from others, each time that it enters play.",
            ),
            Column("mana_per_entry", "Mana", "number", about="The mana that it brings, each time that it enters play."),
        ),
        Intervals("name"),
        only=("kind", kind),
        best_first="win_rate",
        brief=8,
    )


_PLACES = (
    Column("position", "Place", about="The gang's place in the first round's order of turns."),
    Column("wins", "Wins", "count"),
    *WIN_RATE,
)
_SECTIONS = (
    Section(
        DRAWN_ORDER,
        "Turn order",
        "Win rate by place in the first round, in further games whose order is drawn by lot and not set by wisdom.",
        DRAWN_ORDER,
        _PLACES,
        Intervals("position"),
    ),
    Section(
        "turn_order",
        "Turn order and cards together",
        "Win rate by place in the first round, as played. Wisdom sets that place, so these figures also count the "
        "leaders who get it, and differ from those of “Turn order”.",
        "turn_order",
        _PLACES,
        Intervals("position"),
        folded=True,
    ),
    Section(
        "mana_curve",
        "Mana curve",
        "A gang's mana at the end of each round, among the games that reached that round.",
        "mana_curve",
        (
            Column("round", "Round", "count"),
            Column("group", "Gangs", about="All gangs, or those that went on to win or to lose."),
            Column("games", "Games running", "count"),
            Column("mean", "Mean", "number"),
            Column("p10", "10th percentile", "count", about="One gang in ten has less."),
            Column("p50", "Median", "count"),
            Column("p90", "90th percentile", "count", about="One gang in ten has more."),
        ),
        Bands("round", ("winners", "losers"), "Mana"),
        brief=0,
        folded=True,
    ),
    _cards("adventurers", "adventurer", "attacks made, how often it was knocked out"),
    _cards("henchmen", "henchman", "abilities used, how often it was knocked out"),
    _cards("influences", "influence", "how often it was played"),
    Section(
        "abilities",
        "Abilities",
        "How often each ability fired. One that never did is untested by this run.",
        "abilities",
        (
            Column("name", "Card"),
            Column("ability", "Ability", about="Its text."),
            Column("fired", "Fired", "count", about="How often it took effect in all the games."),
        ),
        brief=0,
        folded=True,
    ),
)


GAME = Game(
    name="brawl",
    title="Tavern brawl",
    summary="Gangs of adventurers and henchmen fight for mana with fists, chairs and the Force.",
    credit="The rules and ten of the bundled cards are the game's author's. The rulings and the other cards are ours.",
    schema=SCHEMA,
    default_players=lambda content: ["influence-asap"] * content.settings.players,
    endings=("claim", "last_standing", "draw", "unfinished"),
    match=Brawl,
    sections=_SECTIONS,
    tables=on_demand("brawl.tables:make_tables"),
    studies=on_demand("brawl.tables:studies"),
    design=Design(
        curve="mana",
        stats=(
            *(Stat(kind, "adventurers", (f"{kind}_weak", f"{kind}_strong")) for kind in KIND_NAMES),
            *(Stat(f"{kind}_{power}", "adventurers", least=0) for kind in KIND_NAMES for power in ("weak", "strong")),
            *(Stat(name, "adventurers") for name in ("vigor", "skill", "prize", "wisdom")),
            Stat("henchman's vigor", "henchmen", ("vigor",)),
        ),
        ordered=tuple((f"{kind}_weak", f"{kind}_strong") for kind in KIND_NAMES),
        styles=("influence-asap", "hit-hardest", "claim-stopper"),
        measures=(
            Measure("comebacks", "Games won by the gang that had the least mana at halfway", "comeback"),
            Measure(
                "early_champion_wins",
                "Wins by the sole Champion of round 3",
                "early_champion_won",
                "had_early_champion",
            ),
            Measure("lead_changes", "Changes of sole Champion in a game", "lead_changes", is_rate=False),
            Measure("wasted_turns", "Turns with no attack, Luck or Beer", "wasted_turns", "turns"),
            Measure("broken_claims", "Claims that were broken", "broken_claims", "claims"),
        ),
        dealt=True,
    ),
)
