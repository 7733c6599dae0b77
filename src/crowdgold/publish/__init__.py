"""Layouts of the metrics and labels: paper, report and release."""
