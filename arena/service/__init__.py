"""The web service: a JSON API and pages, over `arena.contest` and the store."""
