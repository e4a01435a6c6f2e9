"""The slash commands. Each declares its options and passes them to one function of `bot.ui`."""
