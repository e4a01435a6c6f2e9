"""The Discord user interface: the client, its messages and their controls."""
