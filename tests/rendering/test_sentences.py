"""The conclusions of charts, and the links in sentences."""

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from sim.base.notices import printable
from sim.contract.sections import Bars, Column, Effects, Intervals, Section
from sim.rendering.conclusions import conclusion
from sim.rendering.links import Links, as_command


def said(chart, **columns):
    return conclusion(Section("", "", "", "", (Column("place", "Place"),), chart), pd.DataFrame(columns), 0.25)


def test_one_row_in_twenty_that_just_misses_is_not_called_a_difference():
    rates = pd.Series([0.25] * 19 + [0.262])  # That is 2.35 errors out, where twenty rows need 3.02.
    rows = {"place": range(1, 21), "win_rate": rates, "low": rates - 0.01, "high": rates + 0.01}
    assert said(Intervals("place"), **rows) == "None is clearly above or below an equal share, which is 25.0%."
    rows |= {"low": rates - 0.007}
    assert said(Intervals("place"), **rows).startswith("The win rate is highest for place 20 (26.2%)")


def test_effects_name_the_clear_ends_and_count_the_rest():
    gains = pd.Series([0.05, 0.3, -0.04])
    margins = pd.Series([0.01, 0.4, 0.01])
    assert said(
        Effects(("name",), "gain", ""), name=[*"abc"], gain=gains, low=gains - margins, high=gains + margins
    ) == (
        "The largest gain is that of a, at +5.00 points. The largest loss is that of c, at -4.00 points. "
        "Chance could explain 1 of the 3."
    )


def test_the_length_of_games_is_told_by_its_median_and_its_middle():
    assert said(Bars("rounds", "rate", "", ""), rounds=[1, 2, 3, 9, 20], rate=[0.05, 0.25, 0.3, 0.35, 0.05]) == (
        "Half of the games are over by round 3, and eight in ten end in rounds 2 to 9."
    )


def test_the_longest_name_is_linked_and_no_part_of_a_word_or_a_figure():
    linked = Links({"Wolf": "a", "Grey Wolf": "b", "7": "c"})
    assert (
        linked("Grey Wolf, Wolfhound and Wolf: 7")
        == '<a href="#b">Grey Wolf</a>, Wolfhound and <a href="#a">Wolf</a>: 7'
    )
    assert linked("7") == '<a href="#c">7</a>'


@given(st.lists(st.text("a<>&\"'(\\*-", min_size=1, max_size=4)), st.text("a<>&\"'(\\* -\x1b"))
def test_linking_changes_no_text(names, text):
    for shown in (Links(dict.fromkeys(names, "place"))(text), as_command(text)):
        assert Markup(shown).striptags() == " ".join(printable(text).split())
