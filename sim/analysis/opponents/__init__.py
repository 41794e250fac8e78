"""Questions about strategies: `tournament`, `train`, `exploit`, `exact`, and whether skill matters."""
