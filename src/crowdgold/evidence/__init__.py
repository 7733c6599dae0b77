"""The statistics of a task, as rows of the metrics table."""
