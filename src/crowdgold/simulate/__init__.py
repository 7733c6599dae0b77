"""A seeded, simulated crowd for the example, dry runs and benchmarks."""
