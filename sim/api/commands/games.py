"""The command `games`."""

from typing import Any

from sim.analysis.runs.results import Catalogue
from sim.base.arguments import PathArg
from sim.base.errors import Problems
from sim.base.notices import warn


def games(game: PathArg | None = None) -> Catalogue:
    """What can be simulated, with the cards, strategies and settings that a run here would find."""
    from sim.loading.registry import game_names

    return Catalogue([_describe(name) for name in ([game] if game else game_names())])


def _describe(name: PathArg) -> dict[str, Any]:
    from sim.frontend.languages.players import EXPERT, SEARCH, SEARCHING, UNTRAINED
    from sim.loading.prepare import is_saved_run
    from sim.loading.registry import find_game
    from sim.loading.saved_run import SavedRun
    from sim.sheets.loading import load_content

    if is_saved_run(name):
        match = SavedRun(name).shown_match
        game = match.game
        content = match.content
    else:
        game = find_game(name)
        problems = Problems()
        content = load_content(game.name, game.schema, None, {}, problems, game.home)
        problems.raise_any()
        warn(content.warnings)
    catalog = game.catalog()
    strong = {
        key: one
        for key, one in ((SEARCH, SEARCHING), (EXPERT, UNTRAINED))
        if key in catalog.built_in.keys() - catalog.strategies.keys()
    }
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "cards": content.source,
        "tables": {key: [row.card.id for row in table.rows] for key, table in content.tables.items()},
        "russian_columns": {
            spec.name: {word.replace("_", " "): name for word, name in spec.spellings.items() if word != name}
            for spec in game.schema.tables
        },
        "default_players": list(game.default_players(content)),
        "strategies": [
            {"name": key, "about": one.about()} for key, one in catalog.nameable.items() if key not in strong
        ],
        "strong_strategies": [{"name": key, "about": one.about()} for key, one in strong.items()],
        "settings": [
            {"name": key, "value": getattr(content.settings, key), "about": setting.description}
            for key, setting in game.schema.settings.model_fields.items()
        ],
    }
