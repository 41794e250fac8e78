"""The strategies that `train` makes: a small network in whole numbers, which learns by playing against itself."""
