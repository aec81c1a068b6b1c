"""From BOT as a user writes it to a program that a referee can start."""
