"""The players that are not people: scripts, the learner, the search and the solver."""
