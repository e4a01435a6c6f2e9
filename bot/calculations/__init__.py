"""The calculations that turn a request into a report, one package per command."""
