"""One module for each subcommand, and what they share. Heavy imports wait until a command runs."""
