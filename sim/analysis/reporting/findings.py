"""What a team should know about a game, in plain sentences, worst first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sim.analysis.metrics import shown
from sim.analysis.opponents.best_play import seating_best_play
from sim.analysis.opponents.ladder import LITTLE, MUCH
from sim.analysis.rating import flags as flagging
from sim.analysis.rating.ways import TAKEN
from sim.analysis.runs.results import AnalysisData, RunData
from sim.analysis.shared.found import NO_VERDICT, listed
from sim.base.statistics import wilson, z_for
from sim.contract.capabilities import DRAWN_ORDER, CardsSetOrder, RaisesQuestions, teams_of
from sim.frontend.languages.players import EXPERT
from sim.loading.matches import command_for
from sim.running.watch import LEAST_FINISHED

LEVELS = ("problem", "question", "note")
_EACH_KIND = 3
# In points: what an order of turns, a ruling and a strategy's worst matchup must be worth to be news.
_UNFAIR = 0.02
_MATTERS = 0.02
_DOMINANT = 0.55
_STUCK = 0.01
THRESHOLDS = (
    f"A place in the order of turns is a problem if it is clearly over {100 * _UNFAIR:g} points from an even share.",
    f"Unfinished games are a problem if they are over {_STUCK:.0%} of all.",
    f"A ruling is a question if it moves a rate by {100 * _MATTERS:g} points, or another figure by {_MATTERS:.0%}.",
    f"A strategy is a question if it clearly scores over {_DOMINANT:.0%} against every other.",
    f"The findings name up to {_EACH_KIND} combos and {_EACH_KIND} rulings. The tables have the rest.",
    f"Skill matters if {EXPERT} scores clearly over {100 * LITTLE:g} points more than random play, and a great deal "
    f"if over {100 * MUCH:g}.",
)
_AGREEMENT = {"yes": " Other bots agree.", "no": " Other bots disagree, so it depends on how it is played."}


@dataclass(frozen=True)
class Finding:
    """A `problem` is shown by the figures, a `question` is for the author to settle, and a `note` is good to know."""

    level: str
    size: float
    sentence: str
    evidence: str
    command: str
    card: str | None = None  # The id, if it is about one card.
    fix: dict[str, Any] | None = None
    advice: str = ""  # The fix in words, or why there is none.

    def to_dict(self) -> dict[str, Any]:
        keys = ("level", "sentence", "evidence", "command", *(("card", "fix", "advice") if self.card else ()))
        return {key: getattr(self, key) for key in keys}


def run_command(run: RunData) -> str:
    return command_for(run._match, "run", "-n", run.games, "--seed", run.seed)


def _wins_by_order(run: RunData) -> list[int]:
    """Apart from the cards. A run that an earlier release saved may not have them."""
    if not isinstance(run._match, CardsSetOrder):
        return run._wins_by_order
    return run.tables[DRAWN_ORDER].wins.tolist() if DRAWN_ORDER in run.tables else []


def _of_run(run: RunData) -> Iterator[Finding]:
    command = run_command(run)
    endings = run.tables["endings"].set_index("ending")
    if stuck := run.endings.get("unfinished", 0):
        replay = command_for(run._match, "replay", "--game", endings.first_game["unfinished"], "--seed", run.seed)
        level = "problem" if stuck > _STUCK * run.games else "note"
        share = stuck / run.games
        yield Finding(
            level,
            share,
            f"{share:.2%} of games never finish.",
            f"{stuck:,} of {run.games:,} reach the limit on rounds.",
            replay,
        )
    if run.games - stuck < LEAST_FINISHED * run.games:
        return
    if sum(wins := _wins_by_order(run)):
        fair = 1 / len(wins)
        z = z_for(0.05, len(wins))
        place = max(range(len(wins)), key=lambda p: (abs(len(wins) * wins[p] - sum(wins)), wins[p]))
        share = wins[place] / sum(wins)
        error = (fair * (1 - fair) / sum(wins)) ** 0.5
        low, high = wilson(wins[place], sum(wins))
        if abs(share - fair) - z * error > _UNFAIR:
            evidence = f"It takes {share:.1%} of the wins ({low:.1%} to {high:.1%}), where {fair:.1%} would be even."
            if isinstance(run._match, CardsSetOrder):
                evidence += " For this the order was drawn by lot, so that the cards play no part."
            sentence = f"Place {place + 1} in the turn order {'has an edge' if share > fair else 'is behind'}."
            yield Finding("problem", abs(share - fair), sentence, evidence, command)
    if isinstance(run._match, RaisesQuestions):
        for question in run._match.questions(run.tables):
            yield Finding("question", *question, command)
    if len(set(teams_of(run._match))) == 1:
        first = run.players.iloc[0]
        evidence = f"The 95% interval is {first.low:.1%} to {first.high:.1%}."
        yield Finding("note", 2, f"The players win {first.win_rate:.1%} of games.", evidence, command)
    shortest, median, longest = run.tables["landmarks"].rounds
    evidence = f"The shortest had {shortest}, the middle one {median} and the longest {longest}."
    if shortest == longest:
        evidence = f"Every game had {shortest}."
    yield Finding("note", 0, f"A game lasts {run.mean_rounds:.1f} rounds on average.", evidence, command)


def _of_power(power: AnalysisData, games: int) -> Iterator[Finding]:
    command = command_of(power, games)
    cards = power.tables["power"]
    own = flagging.of_rating(power)
    off = flagging.general(own).drop_duplicates("id")
    holds = dict(zip(cards.id, cards.holds, strict=True))
    for row in off.to_dict("records"):
        evidence = f"It is worth {in_points(row)} {row['when']}."
        if row["way"] == TAKEN:
            evidence = f"O{flagging.figure_of(row)[1:]}."
        evidence += _AGREEMENT.get("" if row["way"] else holds[row["id"]], "")
        yield Finding("problem", flagging.size_of(row), f"{flagging.verdict_of(row)}.", evidence, command, row["id"])
    if len(match_ups := own.drop(flagging.general(own).index)):
        sentence = f"Some match-up makes {match_ups.id.nunique()} of the cards too strong or too weak."
        yield Finding("question", 0.02, sentence, " ".join(flagging.notes_on(match_ups)[:1]), command)
    if own.empty:
        unclear = f"For {(cards.verdict == 'unclear').sum()} of {len(cards)} cards it takes more games to be sure."
        yield Finding(
            "note",
            1,
            power.finding,
            unclear if (cards.verdict == "unclear").any() else "Every verdict is fair.",
            command,
        )
    combos = power.tables["combos"].sort_values("effect", key=abs, ascending=False)
    for row in combos.head(_EACH_KIND).to_dict("records"):
        first = row["first_name"]
        second = row["second_name"]
        pair = f"Two copies of {first}" if row["first"] == row["second"] else f"{first} and {second}"
        sentence = f"{pair} {'are a combo' if row['effect'] > 0 else 'get in the way of each other'}."
        evidence = f"Together they win {'more' if row['effect'] > 0 else 'less'} than they are worth apart"
        yield Finding("question", abs(row["effect"]), sentence, f"{evidence}: {in_points(row)}.", command)
    if len(unused := cards[cards.unused]):
        sentence = f"The bots leave {len(unused)} of the cards unused, wholly or in part."
        evidence = f"So these are not really tested: {listed(unused.name, 12)}."
        if untested := (unused.verdict == "untested").sum():
            evidence += f" The wholly unused, {untested} of them, get no verdict."
        yield Finding("note", 0.5, sentence, evidence, command)


def in_points(row: Any) -> str:
    return f"{100 * row['effect']:+.1f} points ({100 * row['low']:+.1f} to {100 * row['high']:+.1f})"


def setting_sentence(description: str) -> str:
    """A setting's description as a sentence, with the number of its rule at the end."""
    rule, text = match.groups() if (match := re.fullmatch(r"([A-Z]\d+): (.+)", description)) else ("", description)
    return f"{text[0].upper()}{text[1:].rstrip('.')}.{f' This is rule {rule}.' if rule else ''}" if text else ""


def _of_rulings(rulings: AnalysisData, games: int) -> Iterator[Finding]:
    table = rulings.tables["rulings"].drop_duplicates("setting") if rulings.tables else None
    if table is not None:
        for row in table[table.impact >= _MATTERS].head(_EACH_KIND).to_dict("records"):
            before, after = (shown(row[key], row["is_rate"]) for key in ("before", "after"))
            evidence = (
                f"With {row['value']} instead of {row['present']}, '{row['label']}' goes from {before} to {after}."
            )
            evidence = f"{setting_sentence(row['meaning'])} {evidence}".lstrip()
            command = command_for(
                rulings._match, "compare", "--change", row["flip"], "-n", games, "--seed", rulings.seed
            )
            yield Finding(
                "question", row["impact"], f"The ruling {row['setting']} changes the game.", evidence, command
            )


def _of_tournament(tournament: AnalysisData, games: int) -> Iterator[Finding]:
    best = tournament.tables["ratings"].name[0]
    matrix = tournament.tables["matrix"]
    rivals = matrix[(matrix["first"] == best) & (matrix.second != best)].sort_values("score")
    copies = rivals.second.isin([name for pair in tournament.near_copies if best in pair for name in pair])
    distinct = rivals if copies.all() else rivals[~copies]
    hardest = distinct.iloc[0]
    evidence = (
        f"Its lowest score is {hardest.score:.1%} ({hardest.low:.1%} to {hardest.high:.1%}), against {hardest.second}."
    )
    if (entry := tournament._match.game.catalog().nameable.get(best)) and (about := entry.about()):
        evidence += f' Its description says: "{about}"'
    command = command_of(tournament, games)
    if hardest.beats and hardest.low > _DOMINANT:
        sentence = f"The strategy {best} beats each rival that it met: {listed(distinct.second, 8)}."
        yield Finding("question", hardest.score - 0.5, sentence, evidence, command)
    else:
        yield Finding(
            "note", 0.1, f"{best} rates highest among the strategies, but is not shown to dominate.", evidence, command
        )


def _of_skill(skill: AnalysisData, games: int) -> Iterator[Finding]:
    sentence, _, evidence = (skill.skill or "").partition(": against")
    command = command_of(skill, games)
    if sentence:
        yield Finding("note", 0.2, f"{sentence}.", f"Against{evidence}", command)


def _of_best_play(best: AnalysisData, games: int) -> Iterator[Finding]:
    sentence, _, evidence = best.finding.rpartition(". ")
    yield Finding("note", 1.5, f"{sentence}.", f"{evidence} Both are exact.", command_of(best, games))


def command_of(analysis: AnalysisData, games: int) -> str:
    """The one that gives its figures. `games` is the `-n` that it was given."""
    match = analysis._match
    if analysis.command == "exact":
        return command_for(seating_best_play(match), "exact")
    field = ("--field", analysis.field) if "field" in analysis.facts else ()
    return command_for(match, analysis.command, *field, "-n", games, "--seed", analysis.seed)


def findings_of(run: RunData, analyses: dict[str, AnalysisData], sizes: dict[str, int]) -> list[Finding]:
    """Gather a report's findings, worst first. `sizes` has the `-n` that each analysis was given."""
    makers = {"power": _of_power, "rulings": _of_rulings, "tournament": _of_tournament, "skill": _of_skill}
    makers["best_play"] = _of_best_play
    found = list(_of_run(run))
    for name, analysis in ((name, analyses[name]) for name in makers if name in analyses):
        if analysis.finding.startswith(NO_VERDICT):
            evidence = f"So nothing is concluded from `{name}`."
            found.append(Finding("note", 1, analysis.finding, evidence, command_of(analysis, sizes[name])))
        else:
            found += makers[name](analysis, sizes[name])
    return sorted(found, key=lambda finding: (LEVELS.index(finding.level), -finding.size))
