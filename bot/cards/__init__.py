"""Card metadata: the catalog, its index files and its providers."""
