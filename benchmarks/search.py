"""`search` beside OpenSpiel's MCTS in C++, on one thread. Needs the extra `bench`."""

import pyspiel

import sim
from benchmarks.harness import EXAMPLES, report_ratios, seconds
from sim.loading.matches import searcher_for

TURNS, SEARCHES, ROLLOUTS = 15, 20, 1000
GAMES = {"pig": "pig", "four_in_a_row": "connect_four"}


def theirs(name: str, seed: int) -> None:
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, ROLLOUTS, 1000, False, seed, False)
    for _ in range(SEARCHES):
        bot.mcts_search(game.new_initial_state())


def ours(position, searcher) -> None:
    for _ in range(SEARCHES):
        position._estimates(searcher)


def main() -> int:
    """Both search the first position, with random rollouts."""
    turns = [{} for _ in range(TURNS)]
    for name, their_name in GAMES.items():
        for seed, turn in enumerate(turns):
            position = sim.play(EXAMPLES / f"{name}.py", players=["human", "human"], seed=seed)
            position._estimates(searcher := searcher_for(position._game.match, f"search@rollouts={ROLLOUTS},script=0"))
            turn[name] = SEARCHES * ROLLOUTS / seconds(ours, position, searcher)
            turn[f"their {their_name}"] = SEARCHES * ROLLOUTS / seconds(theirs, their_name, seed)
    return report_ratios(turns, [(name, f"their {their_name}", 5) for name, their_name in GAMES.items()])


if __name__ == "__main__":
    raise SystemExit(main())
