BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE buttons (
	"key" TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	expires_at DOUBLE NOT NULL,
	payload TEXT NOT NULL,
	CONSTRAINT pk_buttons PRIMARY KEY ("key")
);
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
INSERT INTO "decks" VALUES('aa1c6f752a162baa',1,'バーン','ハーン',1.79941915873102736478e+09,'magic',60,'{"version":1,"game":"magic","entries":[{"copies":3,"card":"Lightning Bolt","part":"unmarked","tags":["land"]},{"copies":35,"card":"Duress","part":"unmarked"},{"copies":18,"card":"Mountain","part":"unmarked","tags":["land"]},{"copies":4,"card":"Island","part":"unmarked"}],"questions":{"キープ":"2-4 lands and duress"},"empty_tags":[],"problems":[]}');
INSERT INTO "decks" VALUES('e5d67ce033541965',1,'Зелёный бой','зеленыи бои',1.79941915873967051508e+09,'magic',60,'{"version":1,"game":"magic","entries":[{"copies":4,"card":"Llanowar Elves","part":"unmarked","tags":["land"]},{"copies":20,"card":"Forest","part":"unmarked"},{"copies":4,"card":"Sol Ring","part":"unmarked","tags":["разгон"]},{"copies":32,"card":"Naturalize","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[]}');
INSERT INTO "decks" VALUES('abed3c141b7d1017',1,'น้ำป่า','นาปา',1.79941915875149655336e+09,'pokemon',60,'{"version":1,"game":"pokemon","entries":[{"copies":4,"card":"Ralts SVI 84","part":"unmarked","tags":["basic"]},{"copies":4,"card":"Pidgey MEW 16","part":"unmarked"},{"copies":4,"card":"Kirlia SVI 85","part":"unmarked"},{"copies":4,"card":"Iono PAL 185","part":"unmarked"},{"copies":44,"card":"Psychic Energy SVE 5","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[]}');
INSERT INTO "decks" VALUES('bbf625837eb549e0',1,'한국 덱','한국 덱',1.79941915877525186531e+09,'yugioh',40,'{"version":1,"game":"yugioh","entries":[{"copies":3,"card":"Ash Blossom & Joyous Spring","part":"unmarked","tags":["패트랩"]},{"copies":3,"card":"Effect Veiler","part":"unmarked","tags":["패트랩"]},{"copies":34,"card":"Raigeki","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[]}');
INSERT INTO "decks" VALUES('3b66a0277235e95f',1,'Pokégear दिन','pokegear दिन',1.79941915878039669987e+09,'yugioh',40,'{"version":1,"game":"yugioh","entries":[{"copies":3,"card":"ボール","part":"unmarked","tags":["ドロー"]},{"copies":37,"card":"Raigeki","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[]}');
CREATE TABLE memberships (
	guild_id BIGINT NOT NULL,
	application_id BIGINT NOT NULL,
	CONSTRAINT pk_memberships PRIMARY KEY (guild_id)
);
INSERT INTO "memberships" VALUES(10,1);
CREATE TABLE notes (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	CONSTRAINT pk_notes PRIMARY KEY (name)
);
CREATE TABLE servers (
	guild_id BIGINT NOT NULL,
	game TEXT,
	CONSTRAINT pk_servers PRIMARY KEY (guild_id)
);
CREATE TABLE shares (
	guild_id BIGINT NOT NULL,
	deck_id TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	CONSTRAINT pk_shares PRIMARY KEY (guild_id, deck_id)
);
INSERT INTO "shares" VALUES(10,'aa1c6f752a162baa',1);
INSERT INTO "shares" VALUES(10,'abed3c141b7d1017',1);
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
	decklist TEXT NOT NULL,
	CONSTRAINT pk_undos PRIMARY KEY (id)
);
INSERT INTO "undos" VALUES('f76fbfbebb39b741',1,1,'overwrite',4.95301915871635627759e+09,'aa1c6f752a162baa','バーン','magic',60,'{"version":1,"game":"magic","entries":[{"copies":4,"card":"Lightning Bolt","part":"unmarked","tags":["land"]},{"copies":36,"card":"Duress","part":"unmarked"},{"copies":20,"card":"Mountain","part":"unmarked","tags":["land"]}],"questions":{},"empty_tags":[],"problems":[]}');
INSERT INTO "undos" VALUES('8cdc65a78b4515ea',1,2,'undo',4.95301915877448081966e+09,'bbf625837eb549e0','한국 덱','yugioh',40,'{"version":1,"game":"yugioh","entries":[{"copies":1,"card":"Ash Blossom & Joyous Spring","part":"unmarked","tags":["패트랩"]},{"copies":39,"card":"Raigeki","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[]}');
INSERT INTO "undos" VALUES('9b3b8ace5d78b186',1,3,'delete',4953019158.79057,'4f1d8fc334577d1b','ゴブリン','magic',60,'{"version":1,"game":"magic","entries":[{"copies":9,"card":"Lightning Bolt","part":"unmarked"},{"copies":51,"card":"Mountain","part":"unmarked"}],"questions":{},"empty_tags":[],"problems":[]}');
CREATE TABLE users (
	user_id BIGINT NOT NULL,
	game TEXT,
	last_deck_id TEXT,
	CONSTRAINT pk_users PRIMARY KEY (user_id)
);
INSERT INTO "users" VALUES(1,NULL,'3b66a0277235e95f');
INSERT INTO "users" VALUES(2,NULL,'abed3c141b7d1017');
CREATE INDEX ix_shares_user_id ON shares (user_id);
CREATE INDEX ix_undos_expires_at ON undos (expires_at);
CREATE INDEX ix_undos_user_id ON undos (user_id);
CREATE INDEX ix_buttons_expires_at ON buttons (expires_at);
CREATE INDEX ix_buttons_user_id ON buttons (user_id);
COMMIT;
