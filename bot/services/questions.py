"""Name binding of saved questions, which preserves their meaning when a stored deck changes."""

from dataclasses import replace

from bot.cards.catalog import CardCatalog
from bot.decks.decklist import Decklist
from bot.decks.resolve import resolve_deck
from bot.query.binding import QuestionBinder


def bind_saved_questions(old: Decklist | None, new: Decklist, catalog: CardCatalog) -> Decklist:
    """Return `new` with its questions bound: those inherited from `old` to the names of `old`."""
    if not new.questions:
        return new
    new_deck = resolve_deck(new, "", catalog)
    new_binder, questions = QuestionBinder(new_deck), dict(new_deck.questions)
    if old and old.questions:
        old_deck = resolve_deck(old, "", catalog)
        old_binder = QuestionBinder(old_deck)
        for name, text in old_deck.questions.items():
            if new.questions.get(name) == old.questions[name]:
                questions[name] = old_binder.bind(text, new_binder)
    return replace(new, questions={name: new_binder.bind(text) for name, text in questions.items()})
