"""The galactic uprising, as the engine knows it."""

from sim.bundled_games import on_demand
from sim.bundled_games.uprising.match import SPREADING, Uprising
from sim.bundled_games.uprising.schema import SCHEMA, STATS
from sim.contract.design import Design, Stat
from sim.contract.game import Game
from sim.contract.sections import GAIN, WIN_RATE, Bands, Column, Effects, Matrix, Section

_USE = (
    Column("per_game", "Uses a game", "number", about="How often it is used in a game."),
    Column("land_rate", "Lands", "rate", about="The share of its targets on whom it takes effect."),
)
_CURVE = (
    Column("round", "Round", "count"),
    Column("group", "Side"),
    Column("games", "Fights running", "count", about="The fights that reached this round."),
)
_SIDES = ("player 1", "player 2")


def _worth(name: str, title: str, kinds: str) -> Section:
    return Section(
        name,
        title,
        "What a player's win rate gains from having it, as spells and potions together, against the same fights "
        "without it. Below 0, his bot would do better to leave it alone. What he never used is left out.",
        "worth",
        (Column("player", "Player"), Column("name", "Name"), *GAIN),
        Effects(("player", "name"), "gain", "Points of win rate, with the 95% interval"),
        only=("kind", kinds),
        best_first="gain",
        brief=8,
    )


_SECTIONS = (
    Section(
        "fights",
        "Fights",
        "Player 1's chance in each fight, among the games that reached it.",
        "fights",
        (
            Column("fight", "Fight", "count", about="Its place in the chapter."),
            Column("name", "Against"),
            Column("games", "Reached", "count", about="The games that came to this fight."),
            *WIN_RATE,
        ),
    ),
    Section(
        "builds",
        "Win rate by build and encounter",
        "Player 1's party with each build in its last place, against each encounter: up to twelve of each.",
        "builds",
        (
            Column("build_name", "Build", about="The build in the party's last place."),
            Column("encounter_name", "Encounter", about="Whom the party meets."),
            *WIN_RATE,
        ),
        Matrix("build_name", "encounter_name", "Build", "Encounter", {"win_rate": "Player 1 wins"}),
        brief=0,
        folded=True,
    ),
    Section(
        "stat_worth",
        "The worth of one more point",
        "What player 1's win rate gains if one fighter has it. A point of magic adds a die, but no spell.",
        "stat_worth",
        (Column("name", "Fighter", about="Who gets the point."), Column("stat", "Stat"), *GAIN),
        Effects(("name", "stat"), "gain", "Points of win rate, with the 95% interval"),
        brief=12,
        best_first="gain",
    ),
    _worth("worth", "The worth of spells and skills", "spell|skill"),
    _worth("status_worth", "The worth of statuses", "status"),
    Section(
        "moves",
        "Actions, spells and skills",
        "How often each is used, the share of targets on whom it lands, and the health that it moves at once.",
        "moves",
        (
            Column("player", "Player"),
            Column("name", "Name"),
            Column("form", "Form", about="Whether it is an action, a spell, a potion or a skill."),
            *_USE,
            Column("health_per_use", "Health", "number", about="The health that one use takes or restores."),
        ),
        brief=0,
    ),
    Section(
        "statuses",
        "Statuses",
        "From spells and potions together.",
        "statuses",
        (
            Column("player", "Cast by", about="The player who casts it."),
            Column("status", "Status", about="The status that is cast."),
            *_USE,
        ),
    ),
    Section(
        "events",
        "In a game",
        "Means for each side. One who was won over counts for his new side.",
        "events",
        (
            Column("event", "Event", about="What is counted."),
            Column("first", "Player 1", "number", about="How often it happens on player 1's side."),
            Column("second", "Player 2", "number", about="How often it happens on player 2's side."),
        ),
    ),
    Section(
        SPREADING,
        "Several targets",
        "What the author's rule U11 is worth: a player's win rate if he alone may take one target only, and as it is.",
        SPREADING,
        (
            Column("player", "Player"),
            Column("before", "One target", "rate", about="His win rate if he may take only one target."),
            Column("after", "As it is", "rate", about="His win rate under the rules as they are."),
            *GAIN,
        ),
    ),
    Section(
        "health_curve",
        "Health curve",
        "The share of a side's full health that is still in the fight after each round, among the fights that reached "
        "it. A chapter's fights are pooled.",
        "health_curve",
        (*_CURVE, Column("mean", "Health", "rate", about="The share of the side's full health that is left.")),
        Bands("round", _SIDES, "Share of full health", spread=False),
        brief=0,
        folded=True,
    ),
    Section(
        "limit_curve",
        "Limit curve",
        "A fighter's two counts towards a limit break, in the same fights.",
        "limit_curve",
        (
            *_CURVE,
            Column("mean", "Limit points", "number", about="A fighter's limit points, on average."),
            Column("wounds", "Wounds", "number", about="A fighter's count of wounds, on average."),
        ),
        Bands("round", _SIDES, "Limit points", spread=False),
        brief=0,
        folded=True,
    ),
)


GAME = Game(
    name="uprising",
    title="Galactic uprising",
    summary="A party of 27-point heroes fights monsters or another party, with elements, statuses and limit breaks.",
    credit="The builds' rules, the actions, the elements and the statuses are the game's author's. The hit formula "
    "(U14 to U18), the rulings, the heroes, the monsters and the strategies are ours.",
    schema=SCHEMA,
    default_players=lambda content: [content.settings.default_bot] * 2,
    endings=("wipeout", "rout", "draw", "unfinished"),
    match=Uprising,
    sections=_SECTIONS,
    tables=on_demand("uprising.tables:make_tables"),
    studies=on_demand("uprising.studies:make_tables"),
    caveats=("The game's text gives no formula for a hit. The formula here (U14 to U18) is ours, not its author's.",),
    design=Design(
        fielded=True,
        curve="health",
        stats=tuple(Stat(name, "builds") for name in ("vitality", *STATS[:5], "limit")),
        budgeted=("builds",),
        styles=("veteran", "tactician", "protector", "saboteur"),
        rulings={
            "default_bot": (),
            **dict.fromkeys(("engaged_penalty", "behind_bonus", "story_tests"), (0, 2)),
            **dict.fromkeys(("base_damage", "copy_dice", "poison_damage", "stat_step"), (1, 2, 3)),
            **dict.fromkeys(("doom_margin", "great_margin"), (2, 3, 4)),
            "status_margin": (1, 2, 3),
            "success_from": (6, 7, 8),
            "health_per_vitality": (3, 4, 5),
        },
    ),
)
