"""The state that controls store in the database, and its versioned JSON format.

The JSON keys are a stored format: they are written out here so that fields can be renamed. A change that
an earlier release would misread increments PAYLOAD_VERSION and adds a fixture to tests/discord/releases.
A new command, option or page needs no increment: a release that lacks it rejects the payload.
Release 0.1.0 wrote no `version`, and a subset of the keys of version 1.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from bot.cards.ban_list import BanList
from bot.errors import UserError
from bot.models.request import COMMANDS, OPTIONS, Request

PAYLOAD_VERSION = 1
_NEWER_RELEASE_MESSAGE = (
    "These buttons come from a newer version of the bot than the one now running. "
    "Run the command again for fresh ones."
)

JsonObject = dict[str, Any]


def _check_version(data: JsonObject) -> None:
    if data.get("version", 0) > PAYLOAD_VERSION:
        raise UserError(_NEWER_RELEASE_MESSAGE)


def _deserialize_request(data: JsonObject) -> Request:
    """Return the request in `data`, whose keys are the public option names."""
    if data["command"] not in COMMANDS or data.keys() - {"command", *OPTIONS}:
        raise UserError(_NEWER_RELEASE_MESSAGE)
    return Request.from_dict(data)


def _serialize_optional_request(request: Request | None) -> JsonObject | None:
    return request.to_dict() if request else None


def _deserialize_optional_request(data: JsonObject | None) -> Request | None:
    return _deserialize_request(data) if data else None


@dataclass(frozen=True)
class CalculationState:
    """The state of the controls under a report or a prompt. Its requests refer to decks by id."""

    requests: Sequence[Request]
    """The displayed request, then its follow-up requests; or one request for each choice of a prompt."""
    default_game: str | None = None
    """The author's game setting when the report was computed."""
    origin: Request | None = None
    """The request of another command, whose report this one replaced in the message."""
    deck_hash: str | None = None
    """The version of the deck that the report was computed from."""
    ban_list: BanList = BanList.TCG
    """The author's ban list setting when the report was computed."""

    def to_json(self) -> JsonObject:
        return {
            "version": PAYLOAD_VERSION,
            "requests": [request.to_dict() for request in self.requests],
            "usual_game": self.default_game,
            "origin": _serialize_optional_request(self.origin),
            "deck_hash": self.deck_hash,
            **({} if self.ban_list is BanList.TCG else {"ban_list": self.ban_list.value}),
        }

    @classmethod
    def from_json(cls, data: JsonObject) -> Self:
        _check_version(data)
        return cls(
            requests=[_deserialize_request(options) for options in data["requests"]],
            default_game=data["usual_game"],
            origin=_deserialize_optional_request(data.get("origin")),
            deck_hash=data.get("deck_hash"),
            ban_list=BanList(data.get("ban_list", BanList.TCG)),
        )


class Page(StrEnum):
    """A page of a deck's message. The values are stored in payloads and `custom_id`s."""

    NEXT = "next"
    GAME = "game"
    COMMANDER = "commander"
    SHUFFLED = "shuffled"
    KEY_TAG = "key-tag"
    TYPES = "types"
    SUMMARY = "summary"
    CARDS = "cards"
    TAGS = "tags"


@dataclass(frozen=True)
class PageState:
    """The state of the controls on a deck page."""

    deck_reference: str
    page: Page
    notice: str = ""
    """The result of the last action. It is displayed once."""
    subject: str = ""
    """The tag or card type being edited."""
    offset: int = 0
    """The index of the menu's first card among all candidate cards."""
    menu_cards: Sequence[str] = ()
    """The menu's card names. Option values index this list, since the deck may change before a selection."""
    selections: Sequence[str] = ()
    """The cards selected in earlier menus or, on Page.SHUFFLED, the labels of the choice buttons."""
    tag_suggestions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    undo_id: str | None = None
    redo_id: str | None = None
    pending_request: Request | None = None
    """The calculation to resume once the deck's open question is answered."""
    private: bool = True
    """Whether the report of `pending_request` is ephemeral."""

    def with_page(self, page: Page, *, notice: str = "", subject: str = "") -> "PageState":
        """Return the initial state of `page`, with the same undo step and pending request."""
        return PageState(
            self.deck_reference,
            page,
            notice,
            subject,
            undo_id=self.undo_id,
            pending_request=self.pending_request,
            private=self.private,
        )

    def to_json(self) -> JsonObject:
        return {
            "version": PAYLOAD_VERSION,
            "deck": self.deck_reference,
            "page": self.page.value,
            "news": self.notice,
            "subject": self.subject,
            "start": self.offset,
            "shown": list(self.menu_cards),
            "picked": list(self.selections),
            "offers": {tag: list(names) for tag, names in self.tag_suggestions.items()},
            "undo_id": self.undo_id,
            "redo_id": self.redo_id,
            "request": _serialize_optional_request(self.pending_request),
            "private": self.private,
        }

    @classmethod
    def from_json(cls, data: JsonObject) -> Self:
        _check_version(data)
        if data["page"] not in set(Page):
            raise UserError(_NEWER_RELEASE_MESSAGE)
        return cls(
            deck_reference=data["deck"],
            page=Page(data["page"]),
            notice=data["news"],
            subject=data["subject"],
            offset=data["start"],
            menu_cards=data["shown"],
            selections=data["picked"],
            tag_suggestions=data["offers"],
            undo_id=data["undo_id"],
            redo_id=data.get("redo_id"),
            pending_request=_deserialize_optional_request(data["request"]),
            private=data["private"],
        )


@dataclass(frozen=True)
class AttachmentState:
    """The state of the modal that saves one of a message's attachments."""

    urls: Sequence[str]

    def to_json(self) -> JsonObject:
        return {"version": PAYLOAD_VERSION, "urls": list(self.urls)}

    @classmethod
    def from_json(cls, data: JsonObject) -> Self:
        _check_version(data)
        return cls(urls=data["urls"])


@dataclass(frozen=True)
class CommandState:
    """The state of the buttons that run the slash command `command` again, each with one of `choices`."""

    command: str
    choices: Sequence[JsonObject]

    def to_json(self) -> JsonObject:
        return {"version": PAYLOAD_VERSION, "command": self.command, "choices": list(self.choices)}

    @classmethod
    def from_json(cls, data: JsonObject) -> Self:
        _check_version(data)
        return cls(data["command"], data["choices"])
