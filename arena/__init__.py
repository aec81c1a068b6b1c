"""Bots and their versions, schedules, ratings and storage."""
