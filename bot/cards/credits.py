"""The attribution of card data, shown by /help and the CLI."""

CREDITS = (
    "Card facts come from Scryfall (Magic), YGOPRODeck (Yu-Gi-Oh!) and TCGdex (Pokémon). "
    "Draw Odds is not produced or endorsed by them or by any game's publisher."
)
