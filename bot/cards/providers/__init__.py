"""The card data providers, one module each."""
