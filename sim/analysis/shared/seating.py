"""The same table under another strategy, and under `expert` as several trainings leave it."""

from collections.abc import Sequence
from dataclasses import replace

from sim.analysis.shared.found import listed
from sim.analysis.shared.strength import strength_of
from sim.base import arguments
from sim.base.errors import Problems
from sim.bots.learning.adapting import adapted, is_at_home, trained_further
from sim.bots.learning.strategy_file import header_of
from sim.bots.strong_bots import SeatsStrongBots
from sim.contract.capabilities import FieldsTeams
from sim.contract.game import Match
from sim.frontend.languages.players import EXPERT, UNTRAINED, Player, read_players, split_spec
from sim.loading.matches import varied
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from sim.sheets.formats.toml_file import TomlFile

TRAININGS = 3  # So many start from nothing. Any others train on from each of those in turn.
_MOST_TRAININGS = 24
_GAMES_FOR_EACH = 50_000
_ENOUGH = 30_000  # With fewer games, chance is far larger than the spread between trainings.
# A start is tried against `expert` for so many decisions, in games that nothing else is judged on.
_SPARRING_DECISIONS = 200_000
_SPARRING_SEED = 2_000_003
_CLEAR = 3  # Standard errors.
_NEARLY = 0.9  # Of an even score. A start that is clearly below this says little of skilled play.


def trainings_for(games: int, most: int = TRAININGS, enough: int = _ENOUGH) -> int:
    """More games narrow an interval only so far, unless they are shared among more trainings."""
    if games < enough:
        return 1
    for_each_start = max(games // _GAMES_FOR_EACH // TRAININGS, 1)
    return min(TRAININGS * for_each_start, most)


def most_trainings(match: Match) -> int:
    """Where fighters are rated, each training has hundreds of lineups, which are slower to set up than to play."""
    return TRAININGS if isinstance(match, FieldsTeams) else _MOST_TRAININGS


def seating(match: Match, players: Sequence[Player]) -> Match:
    return varied(match, players=players, what_if=match.content.what_if)


def naming(player: Player, who: str) -> Player:
    return replace(player, who=who, spec=f"{who}:{split_spec(player.spec)[1]}")


def under(match: Match, strategy: str) -> Match:
    """Everyone plays this, and keeps whatever he named. Raises `BadInput` if it cannot play here."""
    players = read_players(match.game.catalog(), [strategy] * len(match.players), problems := Problems())
    problems.raise_any()
    named = (new.who or split_spec(old.spec)[0] for new, old in zip(players, match.players, strict=True))
    other = seating(match, [naming(new, who) if who else new for new, who in zip(players, named, strict=True)])
    other.verify()
    return other


def has_expert(match: Match) -> bool:
    """Whether `expert` has anything to do."""
    return match.game.has_choices


def as_rated(match: Match) -> Match:
    """Cards are rated under `expert`, unless players were named."""
    return under(match, EXPERT) if has_expert(match) and not match.chosen else match


def strategies_at(match: Match) -> str:
    return listed(dict.fromkeys(player.strategy for player in match.players), 12)


def learns(match: Match) -> bool:
    return any(player.adapts for player in match.players)


def solves(match: Match) -> bool:
    return any("optimal" in player.file.values for player in match.players)


def expert_file(match: Match) -> TomlFile:
    """The one that plays at a table where some player `learns`."""
    return next(player.file for player in match.as_played() if player.adapts)


def with_file(player: Player, file: TomlFile) -> Player:
    """Return the player with this network, which adapts no further."""
    return replace(player, file=file, is_settled=True)


def with_expert(match: Match, file: TomlFile) -> Match:
    return seating(match, [with_file(one, file) if one.adapts else one for one in match.players])


def retrained(match: Match, parent: TomlFile, seed: int) -> Match:
    assert isinstance(match, SeatsStrongBots)
    return with_expert(match, trained_further(match, parent, match.training_setup, seed))


def parent_of(match: Match) -> TomlFile:
    """The bot that further trainings start from."""
    file = next(player.file for player in match.players if player.adapts)
    return file if file.text else expert_file(match)


def covers(file: TomlFile, *matches: Match) -> bool:
    """Whether a bot was trained on varied cards, so that it can answer for all of these with no more training."""
    header = header_of(file)
    return bool(header.varied_on) and all(is_at_home(header, match) for match in matches)


def _new_start(match: Match, seed: int) -> TomlFile:
    """Return a bot that has learned from nothing. If it is far weaker than `expert`, one that trains on from him."""
    assert isinstance(match, SeatsStrongBots)
    file = trained_further(match, UNTRAINED.read(None), match.training_setup, seed)
    bot, expert = (with_file(match.players[0], one) for one in (file, expert_file(match)))
    games = max(_SPARRING_DECISIONS // header_of(file).decisions_a_game // len(match.players), 100)
    strength = strength_of(match, bot, expert, Sampler(_SPARRING_SEED, Threads(arguments.threads(None))), games)
    if strength.score + _CLEAR * strength.error < _NEARLY * strength.fair:
        return trained_further(match, parent_of(match), match.training_setup, seed)
    doubt = f"A new bot beats `{EXPERT}`, whose training may have missed something. Run `train` again, with more games."
    if strength.score - _CLEAR * strength.error > strength.fair and doubt not in match.doubts:
        match.doubts.append(doubt)
    return file


def starts_of(match: Match, trainings: int) -> list[TomlFile]:
    """Return the bots that so many trainings go on from. They have no ancestor in common, and so no blind spot."""
    return [parent_of(match), *(_new_start(match, seed) for seed in range(1, min(trainings, TRAININGS)))]


def settled(match: Match, trainings: int = 1) -> list[Match]:
    """Return the match with `expert` as it plays here, and then as other trainings leave it.

    It no longer adapts to an edit.
    """
    if not learns(match):
        return [match]
    starts = starts_of(match, trainings)
    first = [with_expert(match, file) for file in (expert_file(match), *starts[1:])]
    return first + [retrained(match, starts[seed % TRAININGS], seed) for seed in range(TRAININGS, trainings)]


def practised(match: Match, edited: Match, trainings: int) -> list[Match]:
    """Return the edited table under the trainings of `match`, after such practice as the edit calls for."""
    if covers(parent_of(match), edited):
        return [seating(edited, bot.players) for bot in settled(match, trainings)]
    starts = starts_of(match, trainings)
    return [retrained(edited, starts[seed % TRAININGS], seed) for seed in range(trainings)]


def with_network(match: Match) -> Match:
    """Everyone is a settled `expert` that can learn, even in a game where `optimal` would play."""
    table = under(match, EXPERT)
    assert isinstance(table, SeatsStrongBots)
    (network,) = read_players(match.game.catalog(), [EXPERT], Problems())
    file = expert_file(table) if learns(table) else adapted(table, network.file, table.training_setup)
    return seating(table, [with_file(one, file) for one in table.players])
