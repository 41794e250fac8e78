"""What a game is declared with: state, settings, columns and zones."""
