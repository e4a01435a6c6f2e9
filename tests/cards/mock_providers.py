"""A loopback server that replies as Scryfall, YGOPRODeck and TCGdex do."""

import gzip
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bot.cards.index import Family
from bot.cards.providers.client import ProviderClient

# The `Card` type of TCGdex's GraphQL schema. An object field maps to its own fields.
TCGDEX_CARD_FIELDS = {
    **dict.fromkeys(["category", "description", "dexId", "effect", "energyType", "evolveFrom", "hp", "id"]),
    **dict.fromkeys(["illustrator", "image", "level", "localId", "name", "rarity", "regulationMark"]),
    **dict.fromkeys(["retreat", "stage", "suffix", "trainerType", "types"]),
    "abilities": dict.fromkeys(["effect", "name", "type"]),
    "set": dict.fromkeys(["id", "logo", "name", "symbol", "releaseDate", "tcgOnline"]),
}


def parse_selection(tokens, schema):
    """Consume `tokens` up to the closing brace. Raise ValueError for a selection that `schema` lacks."""
    selection = {}
    while (field := tokens.pop(0)) != "}":
        if field not in schema:
            raise ValueError(f'Cannot query field "{field}".')
        if schema[field] and tokens.pop(0) != "{":
            raise ValueError(f'Field "{field}" must have a selection of subfields.')
        selection[field] = schema[field] and parse_selection(tokens, schema[field])
    return selection


def select_fields(value, selection):
    if value is None or selection is None:
        return value
    if isinstance(value, list):
        return [select_fields(item, selection) for item in value]
    return {field: select_fields(value.get(field), subfields) for field, subfields in selection.items()}


def make_magic_card(name, type_line, layout="normal", **fields):
    return {"object": "card", "name": name, "layout": layout, "type_line": type_line, **fields}


def make_yugioh_card(name, kind, *passcodes, **fields):
    images = [{"id": passcode} for passcode in passcodes]
    return {"id": passcodes[0], "name": name, "type": kind, "card_images": images, **fields}


def make_pokemon_card(name, card_id, category="Pokemon", **fields):
    set_id, _, number = card_id.rpartition("-")
    null_fields = dict.fromkeys(["stage", "evolveFrom", "trainerType", "energyType", "abilities"])
    return {
        **null_fields,
        "name": name,
        "localId": number,
        "category": category,
        "set": {"id": set_id},
        **fields,
    }


class MockProviders(ThreadingHTTPServer):
    """`faults` maps a path prefix to a function from the normal body to the (status, body) to send."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.magic = [make_magic_card(f"Wall {number}", "Creature — Wall") for number in range(20)]
        self.yugioh = [
            make_yugioh_card(f"Imp {number}", "Effect Monster", 100 * number) for number in range(1, 21)
        ]
        self.pokemon = [
            make_pokemon_card(f"Mon {number}", f"sv01-{number:03}", stage="Basic") for number in range(20)
        ]
        self.sets = {"sv01": {"serie": {"id": "sv"}, "abbreviation": {"official": "SVI"}}}
        self.page_size = 8
        self.faults = {}
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def build_clients(self, **options):
        paths = {Family.YUGIOH: "ygo/api/v7", Family.MAGIC: "scryfall", Family.POKEMON: "tcgdex/v2"}
        return {
            family: ProviderClient(f"{self.url}/{path}", **{"pause": 0, **options})
            for family, path in paths.items()
        }

    def execute_graphql(self, request):
        """Return the reply to a `cards` query. Like TCGdex, it reports errors with status 200."""
        arguments, fields = re.search(r"cards\((.*?)\)\s*\{(.*)", request["query"], re.DOTALL).groups()
        try:
            selection = parse_selection(re.findall(r"\w+|[{}]", fields), TCGDEX_CARD_FIELDS)
        except ValueError as error:
            return {"errors": [{"message": str(error)}]}
        if not re.search(r"\bfilters:\s*\{", arguments):
            return {"errors": [{"message": "value.indexOf is not a function"}], "data": {"cards": None}}
        start = (request["variables"]["page"] - 1) * self.page_size
        return {"data": {"cards": select_fields(self.pokemon[start : start + self.page_size], selection)}}

    def build_body(self, path, request_body):
        if path == "/files/oracle.jsonl.gz":
            return gzip.compress("".join(json.dumps(card) + "\n" for card in self.magic).encode(), 1)
        if path == "/scryfall/bulk-data":
            files = {"rulings": "rulings", "oracle_cards": "oracle"}.items()
            response = {
                "data": [
                    {"type": kind, "jsonl_download_uri": f"{self.url}/files/{name}.jsonl.gz"}
                    for kind, name in files
                ]
            }
        elif path == "/ygo/api/v7/cardinfo.php?misc=yes":
            response = {"data": self.yugioh}
        elif path == "/tcgdex/v2/graphql":
            response = self.execute_graphql(json.loads(request_body))
        else:
            response = self.sets[path.removeprefix("/tcgdex/v2/en/sets/")]
        return json.dumps(response).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((time.monotonic(), self.path, self.headers))
        normal_body = self.server.build_body(
            self.path, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        )
        status, body = 200, normal_body
        if "Accept" not in self.headers or self.headers["User-Agent"].startswith("Python"):
            status, body = 400, b"{}"
        for prefix, fault in self.server.faults.items():
            if self.path.startswith(prefix):
                status, body = fault(normal_body)
        if status is None:
            return
        self.send_response(status)
        # A prefix of the normal body simulates a connection that closes mid-response.
        self.send_header(
            "Content-Length", len(normal_body if body and normal_body.startswith(body) else body)
        )
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
