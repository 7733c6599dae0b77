"""Collecting answers: items, designs, batches, pages and pay."""
