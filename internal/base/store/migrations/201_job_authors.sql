-- The chat whose model wrote a job's prompt, and when. The chat is '' for the user's own.
ALTER TABLE jobs ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN written_at INTEGER NOT NULL DEFAULT 0;
