"""The copies of a match in which cards are given by lot or denied, so that they can be rated."""

from collections.abc import Collection
from dataclasses import replace
from typing import Self

from sim.contract.capabilities import (
    RunsTrials,
)
from sim.contract.design import Sources, Takes
from sim.contract.machine import Job
from sim.contract.totals import Totals
from sim.frontend.checking.word_checks import staples_of
from sim.kit.match_parts.packing import PacksRecord
from sim.kit.sourcing import for_survey, sources_in, takes_in


class TriesCards(PacksRecord, RunsTrials):
    def survey(self, earlier: Totals | None) -> Sources:
        assert self.cards
        return for_survey(self.cards, earlier)

    def sources(self, survey: Sources, totals: Totals, dealt: Collection[int]) -> Sources:
        assert self.cards
        unrated = {self.cards.ids[card.casefold()] for card in self.only_tokens()} | {*self.cards.characters.values()}
        staples = {i for word in staples_of(self._source) for i in self.cards.having.get(word, ())}
        return replace(sources_in(self.cards, self.piles, survey, totals, dealt, unrated), staples=staples)

    def on_trial(self, sources: Sources) -> Self:
        return self.replaced(_trials=sources)

    def takes(self, totals: Totals, row: int) -> Takes:
        return takes_in(totals, row)

    def denying(self, sources: Sources, row: int, p: int) -> Self:
        return self.replaced(_denied=(sources, row, p))

    def job(self, seed: int) -> Job:
        return replace(super().job(seed), marked=bool(self._trials))
