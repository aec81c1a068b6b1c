"""The `arena` command: parses, calls the arena, prints."""
