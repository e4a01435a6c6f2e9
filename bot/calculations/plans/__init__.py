"""Siding plans in calculations: their binding, the option `plan`, and their comparison."""
