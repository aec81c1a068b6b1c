"""The rules, the views, the clocks and the sandboxes: games in, records out."""
