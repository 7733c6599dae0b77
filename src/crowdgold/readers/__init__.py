"""Input files, each format ending in the same long table."""
