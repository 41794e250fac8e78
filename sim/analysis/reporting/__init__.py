"""What a report concludes: its findings, their fixes, and games that show them."""
