"""The choice of Yu-Gi-Oh! Forbidden & Limited List."""

from enum import StrEnum

BAN_LIST_GAME = "yugioh"
"""The only game that the lists apply to. Its other formats have lists of their own."""


class BanList(StrEnum):
    """The values are stored in the database and in button payloads."""

    TCG = "tcg"
    OCG = "ocg"
    NONE = "none"

    @property
    def label(self) -> str:
        return self.value if self is BanList.NONE else self.name
