"""The parts that `OwnMatch` inherits, each with one job."""
