"""The real bot in simcord's in-memory Discord."""

import pickle

from bot.cards.catalog import CardCatalog
from bot.decks.read import read_decklist
from bot.services import Requester
from bot.storage.store import Store
from bot.ui.client import DrawOdds
from tests.discord.limits import iter_objects


class InlineWorkers:
    """Runs tasks in this process for speed, but still pickles their arguments and results."""

    def __init__(self):
        self.call_count = 0

    async def start(self):
        pass

    async def close(self):
        pass

    async def run(self, user_id, function, *arguments):
        self.call_count += 1
        function, arguments = pickle.loads(pickle.dumps((function, arguments)))
        return pickle.loads(pickle.dumps(function(*arguments)))


async def create_bot(settings):
    store = await Store.open(settings.database_url)
    return DrawOdds(settings, store, CardCatalog(settings.cards_dir), InlineWorkers())


class Chat:
    """A server with one channel and two members, alice and bob."""

    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("decks")
        self.alice = self.guild.add_member(env.create_user("alice"))
        self.bob = self.guild.add_member(env.create_user("bob"))
        self.errors_expected = False
        """Set this in a test that makes the bot log an error or miss an acknowledgement."""

    @property
    def bot(self):
        return self.env.bot

    async def run_command(self, command, /, by=None, **options):
        """Run a command, as alice unless `by` says otherwise."""
        return await (by or self.alice).slash(self.channel, command, **options)

    async def save(self, name, text, by=None, share=False):
        """Save a deck through the service, with no interaction, as alice unless `by` is given."""
        requester = Requester((by or self.alice).id, self.guild.id)
        await self.bot.deck_service.save(requester, name, read_decklist(text, self.bot.catalog))
        if share:
            await self.bot.deck_service.share_deck(requester, name)

    async def restart_bot(self):
        previous_bot = self.bot
        await self.env.restart_bot(await create_bot(previous_bot.settings))
        await previous_bot.store.close()

    @property
    def deferred(self):
        """Whether the latest interaction was acknowledged before it was answered."""
        callbacks = [request for request in self.env.http_requests if request.path.endswith("/callback")]
        return callbacks[-1].json["type"] in (5, 6)

    def read_attachment(self, attachment):
        return self.env.backend.cdn.get(attachment.url)


def get_text(message):
    """Return the text of `message` and its embeds, without escaping backslashes."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description]
        parts += [text for field in embed.fields for text in (field.name, field.value)]
        parts.append(embed.footer.text)
    return "\n".join(filter(None, parts)).replace("\\", "")


def get_labels(message):
    return [part["label"] for part in iter_objects(message.components) if part.get("type") == 2]


def get_menus(message):
    return [part for part in iter_objects(message.components) if part.get("type") == 3]


def get_headline(message):
    return message.embeds[0].description.splitlines()[0].lstrip("# ")
