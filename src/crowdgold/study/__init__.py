"""The study file: its typed model, its loader and the files that it names."""
