"""What a team should know about a game, in plain sentences, worst first."""

import re
from collections.abc import Iterator

from sim.analysis.metrics import shown
from sim.analysis.opponents.best_play import seating_best_play
from sim.analysis.opponents.ladder import LITTLE, MUCH
from sim.analysis.reporting.card_findings import of_power
from sim.analysis.reporting.finding import EACH_KIND, Finding
from sim.analysis.reporting.plain_words import games_in_100, going, how_sure, in_100, rule_and_text
from sim.analysis.runs.results import AnalysisData, RunData
from sim.analysis.shared.found import NO_VERDICT, listed
from sim.analysis.shared.seating import strategies_at
from sim.base.statistics import wilson, z_for
from sim.contract.capabilities import DRAWN_ORDER, CardsSetOrder, RaisesQuestions, teams_of
from sim.frontend.languages.players import EXPERT
from sim.loading.matches import command_for
from sim.running.watch import LEAST_FINISHED

# In points: what an order of turns, a ruling and a strategy's worst matchup must be worth to be news.
_UNFAIR = 0.02
_MATTERS = 0.02
_DOMINANT = 0.55
_STUCK = 0.01
_SHARED = " A shared win counts for each winner, and the figure is a share of all the wins."
THRESHOLDS = (
    f"A place in the order of turns is a problem if it is clearly over {100 * _UNFAIR:g} points from an even share.",
    f"Unfinished games are a problem if they are over {_STUCK:.0%} of all.",
    f"A ruling is a question if it moves a rate by {100 * _MATTERS:g} points, or another figure by {_MATTERS:.0%}.",
    f"A strategy is a question if it clearly scores over {_DOMINANT:.0%} against every other.",
    f"A deck is a problem if against the others it clearly scores over {_DOMINANT:.0%}, or under {1 - _DOMINANT:.0%}.",
    f"The findings name up to {EACH_KIND} combos and {EACH_KIND} rulings. The tables have the rest.",
    f"Skill matters if {EXPERT} scores clearly over {100 * LITTLE:g} points more than random play, and a great deal "
    f"if over {100 * MUCH:g}.",
)


def run_command(run: RunData) -> str:
    return command_for(run._match, "run", "-n", run.games, "--seed", run.seed)


def _wins_by_order(run: RunData) -> list[int]:
    """Apart from the cards. A run that an earlier release saved may not have them."""
    if not isinstance(run._match, CardsSetOrder):
        return run._wins_by_order
    return run.tables[DRAWN_ORDER].wins.tolist() if DRAWN_ORDER in run.tables else []


def _of_turn_order(run: RunData, command: str) -> Iterator[Finding]:
    if not sum(wins := _wins_by_order(run)):
        return
    fair = 1 / len(wins)
    place = max(range(len(wins)), key=lambda p: (abs(len(wins) * wins[p] - sum(wins)), wins[p]))
    share = wins[place] / sum(wins)
    gap = share - fair
    if abs(gap) - z_for(0.05, len(wins)) * (fair * (1 - fair) / sum(wins)) ** 0.5 > _UNFAIR:
        named = going(place, len(wins))
        figure = f"it wins {games_in_100(share, gap)}, where {in_100(fair, gap)} is even"
        detail = "Games that nobody wins are left out."
        if isinstance(run._match, CardsSetOrder):
            detail += " For this the order was drawn by lot, so that the cards play no part."
        others = f"the {('second', 'first')[place]} player" if len(wins) == 2 else "the other places"
        sure = how_sure(*wilson(wins[place], sum(wins)), gap)
        shared = _SHARED if run.players.win_rate.sum() > 1.001 else ""
        yield Finding(
            "problem",
            abs(gap),
            f"{named} {'helps' if gap > 0 else 'hurts'}: {figure}.",
            f"{sure} These games were played by the bot {strategies_at(run._match)}.{shared}",
            command,
            detail=detail,
            advice=f"Give {others if gap > 0 else 'that place'} a small head start, and measure again.",
        )


def _of_run(run: RunData) -> Iterator[Finding]:
    command = run_command(run)
    endings = run.tables["endings"].set_index("ending")
    if stuck := run.endings.get("unfinished", 0):
        replay = command_for(run._match, "replay", "--game", endings.first_game["unfinished"], "--seed", run.seed)
        level = "problem" if stuck > _STUCK * run.games else "note"
        share = stuck / run.games
        evidence = f"{stuck:,} of {run.games:,} reach the limit on rounds."
        advice = "Replay one, and give the game a way out of what goes round in circles there."
        yield Finding(level, share, f"{share:.2%} of games never finish.", evidence, replay, advice=advice)
    if run.games - stuck < LEAST_FINISHED * run.games:
        return
    yield from _of_turn_order(run, command)
    if isinstance(run._match, RaisesQuestions):
        for question in run._match.questions(run.tables):
            yield Finding("question", *question, command)
    if len(set(teams_of(run._match))) == 1:
        first = run.players.iloc[0]
        sentence = f"The players win {games_in_100(first.win_rate)}."
        yield Finding("note", 2, sentence, how_sure(first.low, first.high), command)
    shortest, median, longest = run.tables["landmarks"].rounds
    evidence = f"The shortest had {shortest}, the middle one {median} and the longest {longest}."
    if shortest == longest:
        evidence = f"Every game had {shortest}."
    yield Finding("note", 0, f"A game lasts {run.mean_rounds:.1f} rounds on average.", evidence, command)


def _of_power(power: AnalysisData, games: int) -> Iterator[Finding]:
    return of_power(power, command_of(power, games))


def _of_rulings(rulings: AnalysisData, games: int) -> Iterator[Finding]:
    if not rulings.tables:
        return
    table = rulings.tables["rulings"].drop_duplicates("setting")
    for row in table[table.impact >= _MATTERS].head(EACH_KIND).to_dict("records"):
        before, after = (shown(row[key], row["is_rate"]) for key in ("before", "after"))
        rule, text = rule_and_text(re.sub(r" \(\w+\)", "", row["meaning"]))
        change = f"With “{row['value']}” instead of “{row['present']}”, “{row['label']}” goes from {before} to {after}."
        yield Finding(
            "question",
            row["impact"],
            f"{f'How you read rule {rule}' if rule else 'One of your settings'} changes the game.",
            f"{text} {change.replace('_', ' ')}".lstrip(),
            command_for(rulings._match, "compare", "--change", row["flip"], "-n", games, "--seed", rulings.seed),
            detail=f"The setting is `{row['setting']}`, and the value that was tried is `{row['value']}`.",
            advice="Settle which you mean before you balance anything else by it.",
            is_in_wins=False,
        )


def _of_tournament(tournament: AnalysisData, games: int) -> Iterator[Finding]:
    best = tournament.tables["ratings"].name[0]
    matrix = tournament.tables["matrix"]
    rivals = matrix[(matrix["first"] == best) & (matrix.second != best)].sort_values("score")
    copies = rivals.second.isin([name for pair in tournament.near_copies if best in pair for name in pair])
    distinct = rivals if copies.all() else rivals[~copies]
    hardest = distinct.iloc[0]
    score = games_in_100(hardest.score, hardest.score - 0.5)
    sure = how_sure(hardest.low, hardest.high, hardest.score - 0.5)
    evidence = f"Against its hardest rival, {hardest.second}, it wins {score}. {sure}"
    detail = "A game that nobody wins counts as half."
    if (entry := tournament._match.game.catalog().nameable.get(best)) and (about := entry.about()):
        detail += f" Its description says: “{about}”"
    command = command_of(tournament, games)
    beats = f"The strategy {best} beats each rival that it met"
    if set(distinct.second) == {"random"}:
        return  # The finding on skill says that.
    if hardest.beats and hardest.low > _DOMINANT:
        sentence = f"{beats}: {listed(distinct.second, 8)}."
        advice = "If players are meant to have a choice of plans, make another one pay."
        yield Finding("question", 0, sentence, evidence, command, detail=detail, advice=advice, is_in_wins=False)
    elif distinct.beats.all():
        yield Finding("note", 0.1, f"{beats}, though one of them only narrowly.", evidence, command, detail=detail)
    else:
        sentence = f"The strategy {best} does best, but is not shown to beat every rival."
        yield Finding("note", 0.1, sentence, evidence, command, detail=detail)


def _of_decks(decks: AnalysisData, games: int) -> Iterator[Finding]:
    """The deck that is furthest from even, over all its match-ups."""
    ratings = decks.tables["ratings"]
    row = ratings.iloc[int(ratings.edge.abs().argmax())]
    if min(abs(row.edge_low), abs(row.edge_high)) > _DOMINANT - 0.5 and row.edge_low * row.edge_high > 0:
        wins = f"Against the other decks it wins {games_in_100(row.score)}, where 50 is even."
        yield Finding(
            "problem",
            abs(row.edge),
            f"The deck “{row['name']}” is too {'strong' if row.edge > 0 else 'weak'}.",
            f"{wins} {how_sure(0.5 + row.edge_low, 0.5 + row.edge_high)}",
            command_of(decks, games),
            advice=f"Swap its {'best' if row.edge > 0 else 'worst'} cards for others, or mend those cards.",
            detail="A game that nobody wins counts as half. Each card is rated only beside the rest of its own deck.",
        )


def _of_skill(skill: AnalysisData, games: int) -> Iterator[Finding]:
    sentence, _, evidence = (skill.skill or "").partition(": against")
    command = command_of(skill, games)
    if sentence:
        yield Finding("note", 0.2, f"{sentence}.", f"Against{evidence}", command)


def _of_best_play(best: AnalysisData, games: int) -> Iterator[Finding]:
    sentence, _, evidence = best.finding.rpartition(". ")
    evidence = " ".join([evidence, "Both are exact.", *best.notes])
    yield Finding("note", 1.5, f"{sentence}.", evidence, command_of(best, games))


def command_of(analysis: AnalysisData, games: int) -> str:
    """The one that gives its figures. `games` is the `-n` that it was given."""
    match = analysis._match
    if analysis.command == "exact":
        return command_for(seating_best_play(match), "exact")
    field: tuple[str, ...] = ("--field", analysis.field) if "field" in analysis.facts else ()
    field = ("--among", "decks") if analysis.facts.get("among") == "decks" else field
    return command_for(match, analysis.command, *field, "-n", games, "--seed", analysis.seed)


def findings_of(run: RunData, analyses: dict[str, AnalysisData], sizes: dict[str, int]) -> list[Finding]:
    """Gather a report's findings, worst first. `sizes` has the `-n` that each analysis was given."""
    makers = {"power": _of_power, "rulings": _of_rulings, "tournament": _of_tournament, "skill": _of_skill}
    makers |= {"decks": _of_decks, "best_play": _of_best_play}
    found = list(_of_run(run))
    for name, analysis in ((name, analyses[name]) for name in makers if name in analyses):
        if analysis.finding.startswith(NO_VERDICT):
            evidence = f"So nothing is concluded from `{name}`."
            found.append(Finding("note", 1, analysis.finding, evidence, command_of(analysis, sizes[name])))
        else:
            found += makers[name](analysis, sizes[name])
    return sorted(found, key=lambda finding: finding.urgency, reverse=True)
