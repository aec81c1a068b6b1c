"""A competition that people enter: its settings, accounts, uploads, ladder and final."""
