"""References that users have written in a framework."""
