"""The parsers of each decklist format. They extract entries; `resolve_deck` interprets them."""
