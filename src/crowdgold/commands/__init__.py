"""The subcommands of `crowdgold`, one to a file."""
