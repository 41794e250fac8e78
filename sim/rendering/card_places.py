"""All that a report knows of each card, gathered in one table of them all and in one place for each."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from sim.analysis.rating.flags import general, in_a_word, of_rating
from sim.analysis.rating.sections import EFFECT_COLUMNS, RULE_OF_CHOICE, beside_column, choice_columns
from sim.analysis.rating.trials import PRICES
from sim.analysis.rating.ways import BLANK, IN_LINE, MAIN, NEEDED, TAKEN
from sim.analysis.reporting.example_games import ExampleGame
from sim.analysis.reporting.finding import Finding
from sim.analysis.runs.results import Findings
from sim.analysis.shared.naming import names_of
from sim.analysis.shared.seating import strategies_at
from sim.contract.game import Match
from sim.contract.sections import Column, Scatter, Section
from sim.frontend.languages.players import EXPERT
from sim.rendering.cells import rows_of
from sim.rendering.report_data import Part, ReportData
from sim.sheets.rows.table_spec import LABELS
from sim.sheets.rows.tables import Row

_FEWEST_NAMED = 4
_MOST_NAMED = 14
_WAYS = {MAIN: "Its power", BLANK: "Beside a blank card"}
_VERDICTS = {
    IN_LINE: "Cards that players choose are meant to differ, and this one differs no more than others do.",
    "": "Its power is not measured with these players.",
    "fair": "It is clearly as good as a typical card, or near enough, so it needs no change.",
    "unclear": "It is not shown to be out of line, but it would take more games to show that it is fair.",
    "untested": "It has no verdict, since the bots never used it or its games did not finish.",
    "staple": "The game is meant to be built on it, so it gets no verdict.",
}
_WAY_COLUMNS = (
    Column("what", "Measured", about="What is measured, in which role, and with which strategy in every seat."),
    Column("verdict", "Verdict"),
    *EFFECT_COLUMNS,
)


def card_rows(match: Match) -> list[Row]:
    """Return the cards' rows, without the lines of deck lists."""
    return [row for row in match.content.rows if not row.spec.id_from]


def own_columns(row: Row) -> list[str]:
    """The game's own columns, with the card's text last."""
    fields = [name for name in row.spec.columns if name not in LABELS]
    return sorted(fields, key=lambda name: (name == row.spec.text_column, name == "copies"))


def _stats(rows: list[Row]) -> pd.DataFrame:
    """A column is of numbers only if it is so in every table that has it."""
    cells = [
        {
            name: value if type(value := getattr(row.card, name)) is int else row.text(name)
            for name in own_columns(row)
            if row.text(name) and (name == row.spec.text_column or type(getattr(row.card, name)) is int)
        }
        for row in rows
    ]
    table = pd.DataFrame(cells, index=range(len(rows))).convert_dtypes()
    return table[sorted(table, key=lambda name: not pd.api.types.is_integer_dtype(table[name]))].add_prefix("card_")


def _ratings(data: ReportData) -> pd.DataFrame:
    """A card's verdict is its worst flag, if it has one."""
    if not (power := data.analyses.get("power")):
        return pd.DataFrame(columns=["id"])
    cards = power.tables["power"]
    worst = general(of_rating(power)).drop_duplicates("id").set_index("id").verdict
    cards = cards.assign(
        verdict=[worst.get(card, own) for card, own in zip(cards.id, cards.verdict, strict=True)],
        flagged=cards.id.isin(worst.index),
    )
    if TAKEN in cards:
        cards["verdict"] = cards.verdict.mask(cards[TAKEN].notna() & (cards.verdict == "fair"), IN_LINE)
    return cards.filter(["id", "verdict", "effect", "low", "high", TAKEN, NEEDED, "beside", "flagged"]).dropna(
        axis=1, how="all"
    )


def _chart(table: pd.DataFrame, data: ReportData, script: str | None) -> Scatter | None:
    if not (power := data.analyses.get("power")):
        return None
    y_label = f"Effect under {power.rated_under}, in points"
    rated = table.dropna(subset="effect")
    band = 0 if TAKEN in power.tables["power"] else power.tolerance
    for name in PRICES:
        if (key := f"card_{name}") in rated and pd.api.types.is_integer_dtype(rated[key]) and rated[key].nunique() > 1:
            return Scatter(key, name.capitalize(), y_label, False, band)
    return Scatter("beside", f"Effect under {script}", y_label, True, band) if "beside" in table else None


def all_cards(data: ReportData) -> Part | None:
    match = data.run._match
    power = data.analyses.get("power")
    if not (rows := card_rows(match)):
        return None
    names = names_of(match)
    stats = _stats(rows)
    table = pd.DataFrame([(r.card.id, names[r.card.id], r.spec.kind) for r in rows], columns=["id", "name", "kind"])
    table["search_words"] = [" ".join(row.cells.values()) + f" {row.card.id}" for row in rows]
    table = table.merge(_ratings(data), "left", "id").join(stats)
    script = next(iter(power.tables["by_strategy"].strategy), None) if power else None
    if power:
        furthest = table.assign(size=table.effect.abs()).sort_values(["flagged", "size"], ascending=False)
        table["flagged"] = table.flagged.eq(True)
        table["named"] = table.id.isin(furthest.id[: min(max(table.flagged.sum(), _FEWEST_NAMED), _MOST_NAMED)])
        table = table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)
    columns = [
        Column("name", "Card"),
        Column("verdict", "Verdict"),
        *EFFECT_COLUMNS,
        *choice_columns(table),
        *([beside_column(script)] if script else []),
    ]
    if table.kind.nunique() > 1:
        columns += [Column("kind", "Kind")]
    for key in stats.columns:
        label = key.removeprefix("card_").replace("_", " ")
        is_number = pd.api.types.is_integer_dtype(stats[key])
        columns.append(Column(key, label.capitalize(), "count" if is_number else "text", about="As it is on the card."))
    about = "Every card, with its values."
    if power:
        about = (
            f"A card's effect is what having it does to the chance of winning, under {power.rated_under}. Within "
            f"{100 * power.tolerance:g} points of zero, which is the shaded band, is fair."
        )
    if power and TAKEN in power.tables["power"]:
        about = (
            "A card's effect is what taking it in place of a typical other does to the chance of winning, under "
            f"{power.rated_under}. {RULE_OF_CHOICE}"
        )
    if (chart := _chart(table, data, script)) and chart.is_effect:
        about += f" A card above the dashed line does better under {power and power.rated_under} than under {script}."
    section = Section(
        "all_cards", "All the cards", about, "all_cards", tuple(c for c in columns if c.key in table), chart
    )
    result = replace(data.run, tables={"all_cards": table}, _sections=(section,))
    return Part("all_cards", "power" if power else "", result, section)


@dataclass(frozen=True)
class CardPlace:
    """Each of `tables` has only this card's rows."""

    row: Row
    name: str
    verdict: str
    finding: Finding | None
    tables: list[tuple[Section, pd.DataFrame]]
    example: ExampleGame | None

    @property
    def about_verdict(self) -> str:
        return _VERDICTS.get(self.verdict, "")

    @property
    def values(self) -> list[tuple[str, str, bool]]:
        """List the fields that are filled in, as the designer wrote them, and whether each is locked."""
        fields = (name for name in own_columns(self.row) if self.row.text(name))
        return [(name, self.row.text(name), name in self.row.card.locked) for name in fields]


def _ways(power: Findings) -> tuple[Section, pd.DataFrame]:
    ways = power.tables["ways"]
    ways = ways[ways.way != TAKEN]  # That is no effect, and the table of cards has it.
    what = [
        f"{_WAYS[way]}, under {strategy}"
        if way == BLANK
        else f"{_WAYS[MAIN]} {when}".replace("power as what", "power, which is what")
        for way, when, strategy in zip(ways.way, ways.when, ways.strategy, strict=True)
    ]
    cards = power.tables["power"]
    chosen = cards.id[cards[TAKEN].notna()] if TAKEN in cards else ()
    has_other_limits = ways.way.isin([BLANK, NEEDED]) | ways.id.isin(chosen)
    ways = ways.assign(what=what, verdict=ways.verdict.mask(has_other_limits & (ways.verdict == "fair"), IN_LINE))
    return Section("ways", "Power by skill and role", "", "ways", _WAY_COLUMNS), ways


def _by_card(data: ReportData) -> list[tuple[Section, pd.DataFrame]]:
    """The tables whose rows are each of one card, which `id` names."""
    tables = [_ways(data.analyses["power"])] if "power" in data.analyses else []
    for _, source, result, section in data.parts():
        rows = rows_of(result, section)
        if section.table == "combos":
            others = (("first", "second_name"), ("second", "first_name"))
            both = pd.concat([rows.assign(id=rows[own], second_name=rows[other]) for own, other in others])
            tables.append((replace(section, columns=section.columns[1:]), both.drop_duplicates(["id", "second_name"])))
        elif "id" in rows and source != "power":
            columns = tuple(column for column in section.columns if column.key not in ("name", "name_ru", "move"))
            bots = EXPERT if source else strategies_at(data.run._match)
            tables.append((replace(section, columns=columns, title=f"{section.title}, played by {bots}"), rows))
    return tables


def card_places(data: ReportData) -> list[CardPlace]:
    names = names_of(data.run._match)
    findings = {one.card: one for one in data.findings}
    ratings = _ratings(data)
    verdicts: dict[str, Any] = dict(zip(ratings.id, ratings.get("verdict", ()), strict=True))
    grouped = [(section, dict(iter(rows.groupby(rows.id.str.casefold())))) for section, rows in _by_card(data)]
    return [
        CardPlace(
            row,
            names[card := row.card.id],
            in_a_word(verdicts.get(card, "")),
            findings.get(card),
            [(section, rows[card.casefold()]) for section, rows in grouped if card.casefold() in rows],
            data.examples.get(card),
        )
        for row in card_rows(data.run._match)
    ]
