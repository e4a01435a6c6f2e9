BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE buttons (
	"key" TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	expires_at DOUBLE NOT NULL,
	payload TEXT NOT NULL,
	CONSTRAINT pk_buttons PRIMARY KEY ("key")
);
INSERT INTO "buttons" VALUES('0123456789abcdef',900000000000000001,4.95250959932659053823e+09,'{"requests":[{"command":"odds","copies":3,"game":"yugioh"},{"command":"odds","copies":3,"game":"yugioh","going":"second"},{"command":"odds","copies":2,"game":"yugioh"},{"command":"odds","copies":4,"game":"yugioh"}],"usual_game":null,"origin":null}');
CREATE TABLE decks (
	id TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	name TEXT NOT NULL,
	name_key TEXT NOT NULL,
	saved_at DOUBLE NOT NULL,
	game TEXT,
	size INTEGER NOT NULL,
	decklist TEXT NOT NULL,
	CONSTRAINT pk_decks PRIMARY KEY (id),
	CONSTRAINT uq_decks_user_id_name_key UNIQUE (user_id, name_key)
);
INSERT INTO "decks" VALUES('46de9c8969b9d4ea',900000000000000001,'Branded','branded',1.79890959917456054687e+09,'yugioh',4,'{"version":1,"game":"yugioh","entries":[{"copies":1,"card":"14558127","part":"main","tags":["handtrap"]},{"copies":1,"card":"14558127","part":"main","tags":["handtrap"]},{"copies":1,"card":"14558127","part":"main","tags":["handtrap"]},{"copies":1,"card":"44362883","part":"main"},{"copies":1,"card":"44146295","part":"extra"},{"copies":1,"card":"94145021","part":"side","tags":["handtrap"]}],"questions":{"safe":"handtrap and fusion"},"empty_tags":[],"problems":[]}');
INSERT INTO "decks" VALUES('32303d1f58bd37b9',900000000000000002,'Goblins','goblins',1.79890959930259704594e+09,'commander',99,'{"version":1,"game":"commander","entries":[{"copies":1,"card":"Krenko, Mob Boss","part":"commander"},{"copies":98,"card":"Mountain","part":"main"},{"copies":1,"card":"Homemade Cave","part":"main","types":["land"]}],"questions":{},"empty_tags":[],"problems":[]}');
INSERT INTO "decks" VALUES('83f056fde7974ba1',4,'パーン','パーン',1.7994195267060875893e+09,'magic',60,'{"version":2,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked","tags":["land"]},{"copies":56,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[]}');
INSERT INTO "decks" VALUES('8f462794870d3905',5,'Sided','sided',1.799422311102820158e+09,'yugioh',40,'{"version":2,"game":"yugioh","entries":[{"copies":3,"card":"Golden Key","part":"main"},{"copies":37,"card":"Filler","part":"main"},{"copies":2,"card":"Silver Bell","part":"side"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[],"plans":{"vs combo":{"swap":"-2 [[Golden Key]], +2 [[Silver Bell]]","going":"second"}}}');
CREATE TABLE memberships (
	guild_id BIGINT NOT NULL,
	application_id BIGINT NOT NULL,
	CONSTRAINT pk_memberships PRIMARY KEY (guild_id)
);
INSERT INTO "memberships" VALUES(900000000000000010,1);
CREATE TABLE notes (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	CONSTRAINT pk_notes PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('commands 1','abc123');
CREATE TABLE servers (
	guild_id BIGINT NOT NULL,
	game TEXT,
	CONSTRAINT pk_servers PRIMARY KEY (guild_id)
);
INSERT INTO "servers" VALUES(900000000000000010,'yugioh');
CREATE TABLE shares (
	guild_id BIGINT NOT NULL,
	deck_id TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	CONSTRAINT pk_shares PRIMARY KEY (guild_id, deck_id)
);
INSERT INTO "shares" VALUES(900000000000000010,'46de9c8969b9d4ea',900000000000000001);
CREATE TABLE undos (
	id TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	position INTEGER NOT NULL,
	action TEXT NOT NULL,
	expires_at DOUBLE NOT NULL,
	deck_id TEXT NOT NULL,
	name TEXT NOT NULL,
	game TEXT,
	size INTEGER NOT NULL,
	decklist TEXT NOT NULL, state TEXT DEFAULT 'undo' NOT NULL, description TEXT DEFAULT '' NOT NULL, guild_ids TEXT DEFAULT '' NOT NULL,
	CONSTRAINT pk_undos PRIMARY KEY (id)
);
INSERT INTO "undos" VALUES('bc664ad9820bd092',900000000000000001,1,'overwrite',4.95250959917088699356e+09,'46de9c8969b9d4ea','Branded','yugioh',3,'{"version":1,"game":"yugioh","entries":[{"copies":1,"card":"14558127","part":"main","tags":["handtrap"]},{"copies":1,"card":"14558127","part":"main","tags":["handtrap"]},{"copies":1,"card":"44362883","part":"main"},{"copies":1,"card":"44146295","part":"extra"},{"copies":1,"card":"94145021","part":"side","tags":["handtrap"]}],"questions":{"safe":"handtrap and fusion"},"empty_tags":[],"problems":[]}','undo','','');
INSERT INTO "undos" VALUES('f7d5a684f902e95c',900000000000000002,1,'delete',4.95250959923481559772e+09,'2e9fa7dff3e8e8d5','Gardevoir ☆','pokemon',6,'{"version":1,"game":"pokemon","entries":[{"copies":4,"card":"Ralts SVI 84","part":"unmarked"},{"copies":2,"card":"Pokégear 3.0 SVI 186","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[]}','undo','','');
INSERT INTO "undos" VALUES('717ac162a065a312',4,1,'create',4.953019526591805458e+09,'83f056fde7974ba1','バーン','magic',60,'{"version":2,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked"},{"copies":56,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[]}','undo','','');
INSERT INTO "undos" VALUES('41df660b50f71feb',4,2,'edit',4.95301952661969757066e+09,'83f056fde7974ba1','バーン','magic',60,'{"version":2,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked"},{"copies":56,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[]}','undo','change to the tag “land”','');
INSERT INTO "undos" VALUES('00f115efb312614b',4,3,'rename',4.95301952664032173146e+09,'83f056fde7974ba1','バーン','magic',60,'{"version":2,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked","tags":["land"]},{"copies":56,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[]}','undo','','');
INSERT INTO "undos" VALUES('cb5f4315ed47867f',4,4,'share',4.95301952665495681758e+09,'83f056fde7974ba1','パーン','magic',60,'{"version":2,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked","tags":["land"]},{"copies":56,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[]}','undo','','900000000000000010');
INSERT INTO "undos" VALUES('83dc7ab22026f4b3',4,5,'unshare',4.95301952666909313209e+09,'83f056fde7974ba1','パーン','magic',60,'{"version":2,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked","tags":["land"]},{"copies":56,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[]}','undo','','900000000000000010');
INSERT INTO "undos" VALUES('58e3e59e3d7d7c78',4,6,'delete',4.95301952670889091478e+09,'83f056fde7974ba1','パーン','magic',60,'{"version":2,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked","tags":["land"]},{"copies":56,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[]}','redo','','');
INSERT INTO "undos" VALUES('5ea422daae698d31',5,1,'create',4.9556143111045436859e+09,'8f462794870d3905','Sided','yugioh',40,'{"version":2,"game":"yugioh","entries":[{"copies":3,"card":"Golden Key","part":"main"},{"copies":37,"card":"Filler","part":"main"},{"copies":2,"card":"Silver Bell","part":"side"}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":[],"plans":{"vs combo":{"swap":"-2 [[Golden Key]], +2 [[Silver Bell]]","going":"second"}}}','undo','','');
CREATE TABLE users (
	user_id BIGINT NOT NULL,
	game TEXT,
	last_deck_id TEXT, ban_list TEXT,
	CONSTRAINT pk_users PRIMARY KEY (user_id)
);
INSERT INTO "users" VALUES(900000000000000001,NULL,'46de9c8969b9d4ea',NULL);
INSERT INTO "users" VALUES(900000000000000002,'commander','32303d1f58bd37b9',NULL);
INSERT INTO "users" VALUES(4,NULL,'83f056fde7974ba1',NULL);
INSERT INTO "users" VALUES(5,NULL,'8f462794870d3905','ocg');
CREATE INDEX ix_shares_user_id ON shares (user_id);
CREATE INDEX ix_undos_expires_at ON undos (expires_at);
CREATE INDEX ix_undos_user_id ON undos (user_id);
CREATE INDEX ix_buttons_user_id ON buttons (user_id);
CREATE INDEX ix_buttons_expires_at ON buttons (expires_at);
COMMIT;
