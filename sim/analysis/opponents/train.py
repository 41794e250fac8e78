"""Give me a strong bot: training one, and saying how strong it is."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from sim.analysis.opponents import habits
from sim.analysis.opponents.best_reply import as_player, hardened, in_words, is_clearly_ahead
from sim.analysis.opponents.tournament import entrants_of
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.seating import settled, under
from sim.analysis.shared.strength import Strength, strength_of
from sim.base.errors import BadInput
from sim.base.notices import progress
from sim.base.statistics import Z95, z_for
from sim.bots.learning.adapting import header_for
from sim.bots.learning.strategy_file import as_file, header_of
from sim.bots.learning.training import STAGES, Training
from sim.bots.strong_bots import SeatsStrongBots
from sim.contract.capabilities import teams_of
from sim.contract.sections import Column, Section
from sim.frontend.languages.players import EXPERT, SEARCH, Player, split_spec
from sim.loading.matches import playing, searcher_for, varied
from sim.running.sampler import Sampler
from sim.sheets.formats.toml_file import TomlFile

_LOOKS = 6
_WATCHED_BOTS = 3
_GRAINS = 100
# Against each rival.
_FEWEST_GAMES = 200
_MOST_GAMES = 40_000
_MOST_DECISIONS = 500_000
_SEARCH_WORK = 30_000
_FEWEST_SEARCHED = 16
_MATTERS = 0.005
_LEVEL = 0.02  # Two bots are level if the score is shown to be this near to even.
_DECIDING_DECISIONS = 4_000_000  # In the match that says whether the new bot may take the old one's place.
_SCORE = (
    Column("score", "Score", "rate"),
    Column("low", "95% interval", "interval"),
    Column("fair", "Even score", "rate"),
)
_STRENGTH = Section(
    "strength",
    "Strength",
    "The trained bot takes each side in turn, and the rival all the others, in games that it did not learn from. A "
    "score is a win, or a fair share of one that is shared or that nobody has. A bot as good as its rival scores even.",
    "strength",
    (
        Column("rival", "Against the bot", about="The opponent."),
        Column("games", "Games", "count"),
        *_SCORE,
        Column("verdict", "Result"),
    ),
)
_PROGRESS = Section(
    "progress",
    "Progress",
    "Its scores while it was learning.",
    "progress",
    (Column("trained", "After games", "count"), Column("rival", "Against the bot", about="The opponent."), *_SCORE),
    brief=0,
    folded=True,
)


def _rivals(match: SeatsStrongBots) -> dict[str, Player]:
    """The default bot, the other scripts, `random` and `optimal`, if they can play here."""
    names = [split_spec(match.players[0].spec)[1], *entrants_of(match, "strategies"), "random", "optimal"]
    found: dict[str, Player] = {}
    for name in dict.fromkeys(names):
        with suppress(BadInput):
            varied(match, players=(seats := playing(match, [name] * len(match.players)))).verify()
            if all(seats[0].as_data() != other.as_data() for other in found.values()):
                found[name] = seats[0]
    return found


def _games_for(training: Training, share: int) -> int:
    most = min(_MOST_GAMES, _MOST_DECISIONS / training.decisions_a_game, training.games / 5)
    return max(int(float(f"{most / share:.1g}")), _FEWEST_GAMES)


def _games_against_search(match: SeatsStrongBots, training: Training) -> int:
    """Each decision of a search plays the rest of a game many times, or as far as its horizon."""
    decisions = training.decisions_a_game
    ahead = min(decisions / 2, match.determiniser().horizon or decisions) + 5
    return max(min(int(_SEARCH_WORK / (decisions * ahead)), _games_for(training, 10)), _FEWEST_SEARCHED)


def _run(match: SeatsStrongBots, training: Training, rivals: dict[str, Player], sampler: Sampler) -> tuple[Any, Player]:
    """Returns the rows of its scores on the way, and the bot as it was halfway."""
    rows = list[dict[str, Any]]()
    scores = ""
    looked = 0
    shown = 0
    halfway = None
    with progress(lambda: f"Training{scores}", _GRAINS, "%") as advance:
        for stage in training.stages():
            advance((done := int(_GRAINS * training.progress)) - shown)
            shown = done
            if stage * _LOOKS // STAGES == looked:
                continue
            looked = stage * _LOOKS // STAGES
            bot = as_player(match, training)
            halfway = halfway or (bot if 2 * stage >= STAGES else None)
            found = {
                name: strength_of(match, bot, rivals[name], sampler, _games_for(training, 10))
                for name in list(rivals)[:_WATCHED_BOTS]
            }
            rows += [{"trained": training.games, "rival": name, **one.row()} for name, one in found.items()]
            scores = ": " + ", ".join(f"{one.score:.0%} against {name}" for name, one in found.items())
    assert halfway
    return rows, halfway


def _verdict(strength: Strength, z: float) -> str:
    lead = strength.score - strength.fair
    margin = z * strength.error
    if lead > margin:
        return "wins"
    if lead < -margin - _MATTERS:
        return "loses"
    return "is level" if abs(lead) + margin <= _LEVEL else "unclear"


def _about_more(gain: Strength, games: int) -> tuple[bool, str]:
    row = gain.row()
    lead = gain.score - gain.fair
    against = f"It scores {gain.score:.1%} ({row['low']:.1%} to {row['high']:.1%}) against itself as it was halfway"
    if row["low"] > gain.fair and lead > 2 * _MATTERS:
        return True, f"{against}, so more training still helps. Try -n {int(float(f'{3 * games:.1g}'))}."
    if row["high"] > gain.fair + 6 * _MATTERS:
        return True, f"{against}, which is too few games to say that more training would not help."
    return False, f"{against}, so more training would add little."


def _finding(verdicts: dict[str, str]) -> str:
    verbs = {"loses": "loses to", "wins": "beats", "is level": "is level with", "unclear": "has too few games against"}
    parts = []
    for verdict, verb in verbs.items():
        if names := [name for name in verdicts if verdicts[name] == verdict]:
            parts.append(f"{verb} {listed(names, 12)}{' to say which is better' if verdict == 'unclear' else ''}")
    return f"The trained bot {'; it '.join(parts)}."


def present_expert(match: SeatsStrongBots) -> Player | None:
    """The `expert` that a new bot would take the place of. None if that is trained on the spot, or cannot play."""
    with suppress(BadInput):
        table = under(match, EXPERT)
        if table.players[0].file.text or not table.players[0].has_network:
            return settled(table)[0].players[0]
    return None


def weaker_than(match: SeatsStrongBots, file: TomlFile, rival: Player, sampler: Sampler) -> Strength | None:
    """The new bot's score against the rival, unless that shows it to be at least about as strong."""
    bot = replace(match.players[0], spec="trained", strategy="trained", file=file)
    games = max(min(_MOST_GAMES, _DECIDING_DECISIONS // header_of(file).decisions_a_game), _FEWEST_GAMES)
    strength = strength_of(match, bot, rival, sampler.fresh(), games)
    is_no_worse = strength.score >= strength.fair - max(_LEVEL - Z95 * strength.error, 0)
    return None if is_no_worse else strength


def train(match: SeatsStrongBots, sampler: Sampler, games: int | None) -> tuple[Found, TomlFile]:
    """Train a bot and measure it. Returns the findings and the strategy. `match` has the default players."""
    rivals = _rivals(match)
    default = match.players[0].strategy
    training = Training(match.training_setup(), None, sampler.seed, sampler.executor.size, games)
    rows, halfway = _run(match, training, rivals, sampler)
    count = _games_for(training, 1)
    header = header_for(match, training)
    last, reply, further = hardened(match, training, sampler, games, count // 2)
    header = header.model_copy(update={"games": training.games + further})
    bot = as_player(match, last)
    with progress("Measuring it", len(rivals) + 1, "rivals") as advance:
        found = {}
        for name, rival in (*rivals.items(), (SEARCH, searcher_for(match, SEARCH, is_guided=False))):
            played = _games_against_search(match, training) if rival.searches else count
            found[name] = strength_of(match, bot, rival, sampler, played)
            advance(1)
    helps, about_more = _about_more(strength_of(match, bot, halfway, sampler, count), training.games)
    if reply and is_clearly_ahead(reply):
        helps = True
        about_more = (
            f"Its counter was still ahead when the training ended. Try -n {int(float(f'{3 * training.games:.1g}'))}."
        )
    verdicts = {name: _verdict(one, z_for(0.05, len(found))) for name, one in found.items()}
    beaten_by = [name for name, verdict in verdicts.items() if verdict == "loses"]
    table = habits.habits_table(match, last.weights, sampler.seed, _games_for(training, 4))
    strength = pd.DataFrame([{"rival": name, **one.row(), "verdict": verdicts[name]} for name, one in found.items()])
    notes = [about_more, *habits.rules_of_thumb(table), *habits.plans_in_words(match, header.plans)]
    notes += habits.in_words(table, default)
    if reply:
        notes.insert(0, in_words(reply))
    if len(set(teams_of(match))) == 1:
        notes.insert(
            0,
            "The players are one team here, so each bot plays every seat, and is set beside what the rival wins.",
        )
    warnings = [
        f"It loses to {name}, so a verdict under `{EXPERT}` may not hold. Check it with --player {name}."
        for name in beaten_by
    ]
    header = header.model_copy(update={"beaten_by": beaten_by})
    best_reply = {key: reply.row()[key] for key in ("score", "low", "high")} if reply else None
    return Found(
        _finding(verdicts),
        notes,
        {"strength": strength, "progress": pd.DataFrame(rows), "habits": table},
        (_STRENGTH, _PROGRESS, habits.section_for(default)),
        {"games": header.games, "beaten_by": beaten_by, "more_training_helps": helps, "best_reply": best_reply},
        warnings,
    ), as_file(header, last.weights, EXPERT)
