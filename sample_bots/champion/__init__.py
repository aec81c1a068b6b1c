"""The strongest sample: a value net, and a search over the cards that may come."""
