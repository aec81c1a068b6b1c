"""Ways to run a bot so that it can harm nothing."""
