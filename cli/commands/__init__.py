"""A module for each command or group. Each imports the arena only when it runs."""
