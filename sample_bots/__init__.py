"""Bots that ship with the arena, written as any user would write them."""
