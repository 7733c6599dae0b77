"""Words, marked spans and typed gap fillers."""
