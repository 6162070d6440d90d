-- The chat whose model wrote a job's prompt, and when. The chat is '' for the user's own.
ALTER TABLE jobs ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN written_at INTEGER NOT NULL DEFAULT 0;

-- For an older job, the audit log knows the call that added it, to the second.
UPDATE jobs SET author = session_id, written_at = (unixepoch(at) + 1) * 1000
FROM (SELECT target, session_id, at, max(id) FROM audit WHERE allowed AND tool IN ('mcp__orion__schedule', 'mcp__orion__remind') GROUP BY target)
WHERE target = name;
