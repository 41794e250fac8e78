"""Drinks only after a turn on which it was already hurt, and weighs a knock-out by the square of its chance."""

influences = ["play"]


def turn(wounds, round, memory):
    if wounds > 0 and memory[0] == 0:
        memory[0] = round
    return "drink all" if 0 < memory[0] < round else "luck"


def attack(mean_damage, knockout_chance, prize="target's prize"):
    return mean_damage + prize * knockout_chance**2
