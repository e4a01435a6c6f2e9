"""Requests and reports: the input and output types of every calculation."""
