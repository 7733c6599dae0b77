"""Guesses for `crowdgold init`. A run itself never guesses."""
