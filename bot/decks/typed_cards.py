"""Card facts for the names that a request types in `cards`, `swap`, `hand` and `gone`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.cards.metadata import CardMetadata, get_built_in_tags
from bot.cards.spelling import build_name_key
from bot.decks.deck import Card
from bot.decks.tags import normalize_tag


@dataclass(frozen=True, slots=True)
class TypedFacts:
    game: str | None = None
    metadata_by_key: Mapping[str, CardMetadata] = field(default_factory=dict)
    """The typed names that are real cards of `game`, by `build_name_key` of the name as typed."""

    def find_metadata(self, name: str) -> CardMetadata | None:
        return self.metadata_by_key.get(build_name_key(name)) if self.metadata_by_key else None

    def apply_to_groups(self, groups: Sequence[Card], *, has_basic_total: bool) -> list[Card]:
        """Return `groups` with the facts of those that are real cards.

        The tag `basic` is added only with `has_basic_total`, since it makes that total mandatory.
        """
        if not any(self.find_metadata(group.name) for group in groups):
            return list(groups)
        built_in, result = get_built_in_tags(self.game), []
        for group in groups:
            tags = frozenset(normalize_tag(tag, self.game, ()) for tag in group.tags)
            # As in `parse_groups`, a group that shares a tag's name belongs to it.
            if (tag := normalize_tag(group.name.lower(), self.game, ())) in built_in:
                group = replace(group, name=tag, tags=tags | {tag})
            elif metadata := self.find_metadata(group.name):
                types = metadata.types if has_basic_total else metadata.types - {"basic"}
                group = apply_metadata(replace(group, tags=tags), replace(metadata, types=types))
            else:
                group = replace(group, tags=tags)
            result.append(group)
        return result


NO_FACTS = TypedFacts()


def apply_metadata(card: Card, metadata: CardMetadata) -> Card:
    """Return `card` with the built-in tags, rules and details of `metadata`. Its name is unchanged."""
    return replace(
        card,
        tags=card.tags | metadata.types,
        type_known=True,
        land_on_back=metadata.land_on_back,
        any_number=metadata.any_number,
        starts=metadata.starts,
        details=metadata.details,
    )
