-- Each chat from which a fact was saved, first and last, by the fact's hashed words. The chat is '' where it is not known.
-- hidden_at says since when the fact is kept from models, and traced_under under which protections
-- the chats that told it were last looked for.
CREATE TABLE fact_origins (
    words        TEXT NOT NULL,
    session_id   TEXT NOT NULL,
    first_at     INTEGER NOT NULL,
    last_at      INTEGER NOT NULL,
    hidden_at    INTEGER NOT NULL DEFAULT 0,
    traced_under TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (words, session_id)
) STRICT, WITHOUT ROWID;
INSERT INTO fact_origins (words, session_id, first_at, last_at) SELECT words, '', at, at FROM fact_times;
DROP TABLE fact_times;

-- One session took, from first_at on, what another had said until a moment.
CREATE TABLE session_quotes (
    from_id  TEXT NOT NULL,
    to_id    TEXT NOT NULL,
    until    INTEGER NOT NULL,
    first_at INTEGER NOT NULL,
    PRIMARY KEY (from_id, to_id)
) STRICT, WITHOUT ROWID;
