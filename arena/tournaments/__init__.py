"""Who plays whom, having it played, and the table at the end."""
