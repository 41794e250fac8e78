"""The lines from which `exploit` builds a brawl strategy."""

from itertools import product

_WORTH = (
    "(target is leader)",
    "knockout_chance",
    "(target is leader and can_claim)",
    "(target is leader and target is claiming)",
    "(target is leader and target is champion)",
    "(target is leader) * target's mana / 10",
    "(target is leader) * knockout_chance * min(target's prize, target's mana) / 2",
    "(target is henchman) * target's henchmen / 2",
    "mean_damage / 2",
    "mean_value / 2",
    "target's health / 10",
)
_TURNS = {
    "attack": (
        "can_claim and target is leader",
        "target is claiming and target is leader",
        "knockout_chance > 0.3 and target is leader",
        "mean_damage >= 3 and not wounded",
        "mean_value >= 4",
        "mean_value >= 5",
    ),
    "drink all": ("wounds >= 3", "wounds >= 5", "claiming and wounded", "not champion and champion's mana >= 10"),
    "drink wounds": (
        "sole champion and wounds >= 4",
        "sole champion and health <= 4",
        "mana > mana_to_win and wounded",
    ),
    "drink 1": ("sole champion and not can_attack", "sole champion and mean_value < 3"),
    "luck": ("round <= 4", "henchmen = 0"),
}
_HOLDS = (
    "card blocks and not escapes and not claiming",
    "card heals and wounds < 4",
    "card hurts and round <= 5",
    "card drains and round <= 7",
    "card earns and mana < mana_to_win - 8",
    "card modifies and not lethal",
    "card rerolls and not escapes and not lethal",
    "card cancels and round <= 5",
    "card recruits and round <= 3",
)

IDEAS = {
    "attack": [f"{weight} * {term}" for weight, term in product((2, -1, 8, 0.5), _WORTH)],
    "turn": [f"if {condition}: {action}" for action, conditions in _TURNS.items() for condition in conditions],
    "influences": ["play", "if escapes: play", *(f"if {condition}: hold" for condition in _HOLDS)],
    "payer": ["target's health", "-target's health"],
}
