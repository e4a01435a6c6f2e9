"""From a report to text, a chart, CSV or PDF."""
