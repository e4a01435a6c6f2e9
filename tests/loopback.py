"""A mock Discord server on 127.0.0.1 for the real bot process: REST routes, a gateway and attachments.

Start the bot against it with `tests.bot_process.run_bot_process`, then call `Loopback.run_command`.
"""

import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests import loopback_payloads as payloads
from tests.loopback_exchange import Exchange, Upload

TOKEN = "loopback.bot-token.not-a-real-one"
GUILD = 1 << 23

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11
_INVALID_SESSION = 9
_COMMAND, _COMPONENT, _AUTOCOMPLETE = 2, 3, 4
_OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10, Upload: 11}


def build_response(data, status=200):
    # discord.py requires exactly this content type, and retries a 429 only if it has a Via header.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


@dataclass
class Session:
    """One shard's session. It buffers recent events for replay on RESUME."""

    socket: web.WebSocketResponse
    sequence: int = 0
    events: deque = field(default_factory=lambda: deque(maxlen=100))

    async def dispatch_event(self, name, data):
        self.sequence += 1
        self.events.append(event := {"op": _DISPATCH, "t": name, "s": self.sequence, "d": data})
        with suppress(ConnectionError):
            await self.socket.send_json(event)


class Loopback:
    """The mock server. Tests read its public attributes.

    Each HTTP status appended to `failures` is the response to one of the bot's next replies.
    """

    def __init__(self):
        self.guilds = set()
        """The guild ids sent in READY."""
        self.registrations = []
        self.commands = []
        """The registered commands, in the form that Discord returns them."""
        self.token = TOKEN
        self.session_start_limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        self.abort_opcodes = set()
        """Opcodes that are answered by dropping the TCP connection, which the client sees as code 1006."""
        self.is_gateway_down = False
        """Whether connections are closed before HELLO."""
        self.connection_count = 0
        self.aborted_opcodes = []
        self.identifies = []
        self.resumes = 0
        self.close_codes = []
        self.failures = deque()
        self.sessions = {}
        self.unmatched_requests = []
        self._shard_count = 1
        self._exchanges = {}
        self._uploads = {}
        self._ids = count(1 << 40)

    async def __aenter__(self):
        app = web.Application(client_max_size=25 << 20)
        api = "/api/v10"
        app.add_routes([
            web.get("/", self._handle_gateway),
            web.get("/attachments/{id}", self._serve_attachment),
            web.get(api + "/users/@me", self._require_token(lambda: payloads.BOT)),
            web.get(api + "/oauth2/applications/@me", self._require_token(lambda: payloads.APPLICATION)),
            web.get(api + "/gateway/bot", self._require_token(self._describe_gateway)),
            web.get(api + "/applications/{application}/commands", self._require_token(lambda: self.commands)),
            web.put(api + "/applications/{application}/commands", self._register_commands),
            web.post(api + "/interactions/{id}/{token}/callback", self._handle_reply),
            web.post(api + "/webhooks/{application}/{token}", self._handle_reply),
            web.route("*", api + "/webhooks/{application}/{token}/messages/{message}", self._handle_reply),
            web.route("*", "/{path:.*}", self._handle_unknown_route),
        ])  # fmt: skip
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = self.url + api
        self.gateway_url = self.url.replace("http", "ws")
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def run_command(self, name, /, **options):
        """Send a slash command as `send` does, and wait for its answer."""
        return await (await self.send(name, **options)).wait_for_answer()

    async def send(self, name, /, *, user=1, guild=GUILD, expired=False, focused=None, **options):
        """Send a slash command such as "deck save". With `focused`, ask to complete that option."""
        attachments = {}
        option_payloads = []
        for option, value in options.items():
            kind = _OPTION_TYPES[type(value)]
            if isinstance(value, Upload):
                upload, value = value, str(next(self._ids))
                self._uploads[value] = upload
                attachments[value] = payloads.build_attachment(
                    value, upload, f"{self.url}/attachments/{value}"
                )
            option_payloads.append(
                {"name": option, "type": kind, "value": value, "focused": option == focused}
            )
        command, *subcommands = name.split()
        for subcommand in reversed(subcommands):
            option_payloads = [{"name": subcommand, "type": 1, "options": option_payloads}]
        data = {"id": "1", "name": command, "type": 1, "options": option_payloads}
        data["resolved"] = {"attachments": attachments}
        return await self._send_interaction(
            _AUTOCOMPLETE if focused else _COMMAND, user, guild, expired, data=data
        )

    async def press_button(self, exchange, label, *, user=1, guild=GUILD):
        """Press the button with this label on an exchange's last message."""
        data = {"custom_id": exchange.buttons[label], "component_type": 2}
        message = payloads.build_message(next(self._ids), exchange.messages[-1])
        return await self._send_interaction(_COMPONENT, user, guild, False, data=data, message=message)

    async def dispatch_event(self, name, data, guild=GUILD):
        """Send a gateway event on the shard that serves `guild`."""
        await self.sessions[self._get_shard_id(guild)].dispatch_event(name, data)

    async def drop_gateway(self):
        """Close every connection, leaving its session open to a resume."""
        for session in self.sessions.values():
            await session.socket.close(code=4000)

    async def invalidate_session(self, shard=0):
        """End the session of `shard`, so that the bot must identify again."""
        await self.sessions.pop(shard).socket.send_json({"op": _INVALID_SESSION, "d": False})

    def _describe_gateway(self):
        return {"url": self.gateway_url, "shards": 1, "session_start_limit": self.session_start_limit}

    def _get_shard_id(self, guild):
        return (guild >> 22) % self._shard_count

    async def _send_interaction(self, kind, user, guild, expired, **fields):
        number = next(self._ids)
        exchange = Exchange(token=f"interaction-token-{number}", expired=expired)
        self._exchanges[exchange.token] = exchange
        event = payloads.build_interaction(number, kind, exchange.token, user, guild)
        await self.dispatch_event("INTERACTION_CREATE", event | fields, guild)
        return exchange

    async def _handle_gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.connection_count += 1
        if self.is_gateway_down:
            await socket.close(code=1001)
            return socket
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
        with suppress(ConnectionError):
            async for frame in socket:
                if frame.type is not web.WSMsgType.TEXT:
                    break
                message = frame.json()
                if message["op"] in self.abort_opcodes:
                    self.aborted_opcodes.append(message["op"])
                    request.transport.abort()
                elif message["op"] == _HEARTBEAT:
                    await socket.send_json({"op": _HEARTBEAT_ACK})
                elif message["op"] == _IDENTIFY:
                    await self._handle_identify(socket, message["d"])
                elif message["op"] == _RESUME:
                    await self._handle_resume(socket, message["d"])
        self.close_codes.append(socket.close_code)
        return socket

    async def _handle_identify(self, socket, data):
        shard, self._shard_count = data["shard"]
        session = self.sessions[shard] = Session(socket)
        guilds = [guild for guild in self.guilds if self._get_shard_id(guild) == shard]
        await session.dispatch_event("READY", payloads.build_ready(data["shard"], self.gateway_url, guilds))
        self.identifies.append(data)

    async def _handle_resume(self, socket, data):
        session = self.sessions.get(int(data["session_id"] or -1))
        if session is None:
            await socket.send_json({"op": _INVALID_SESSION, "d": False})
            return
        session.socket = socket
        for event in [event for event in session.events if event["s"] > data["seq"]]:
            await socket.send_json(event)
        await session.dispatch_event("RESUMED", {})
        self.resumes += 1

    def _require_token(self, get_body):
        async def handle_request(request):
            if request.headers.get("Authorization") != f"Bot {self.token}":
                return build_response({"message": "401: Unauthorized", "code": 0}, 401)
            return build_response(get_body())

        return handle_request

    async def _register_commands(self, request):
        self.registrations.append(await request.json())
        self.commands = [
            payloads.build_command(next(self._ids), definition) for definition in self.registrations[-1]
        ]
        self.commands.reverse()  # Discord does not guarantee the order.
        return build_response(self.commands)

    async def _serve_attachment(self, request):
        return web.Response(body=self._uploads[request.match_info["id"]].data)

    async def _handle_unknown_route(self, request):
        self.unmatched_requests.append(request.path)
        return build_response({"message": "503: Service Unavailable", "code": 0}, 503)

    async def _handle_reply(self, request):
        """Handle an interaction's initial response, an edit or a follow-up."""
        exchange = self._exchanges[request.match_info["token"]]
        body, files = await _read_message(request)
        exchange.attempts += 1
        if self.failures:
            return build_response({"message": "Failed", "retry_after": 0.05}, self.failures.popleft())
        if exchange.expired:
            return build_response({"message": "Unknown interaction", "code": 10062}, 404)
        number = next(self._ids)
        if "id" in request.match_info:
            if exchange.acknowledged_after is not None:
                return build_response(
                    {"message": "Interaction has already been acknowledged.", "code": 40060}, 400
                )
            exchange.record_acknowledgement(body["type"], body.get("data") or {}, files)
            return build_response(payloads.build_callback(request.match_info["id"], number, body))
        if request.method in ("POST", "PATCH"):
            exchange.add(body, files)
        return build_response(payloads.build_message(number, body))


async def _read_message(request):
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else {}), {}
    parts = {part.filename: bytes(await part.read()) async for part in await request.multipart()}
    return json.loads(parts.pop(None)), parts
