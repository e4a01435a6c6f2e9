"""Layout and drawing of each chart type, independent of the output format."""
