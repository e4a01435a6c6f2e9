"""The `/compare` command."""
