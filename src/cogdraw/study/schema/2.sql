-- Finds a page's drawings in other tests, and a file that has moved.
CREATE INDEX drawing_by_content ON drawing (content, page, path);

-- Whether a person said whose it is, which no table or pattern may then undo.
ALTER TABLE drawing ADD COLUMN assigned_by_hand INTEGER NOT NULL DEFAULT 0;

-- A hash for each drawing that was removed, so that scoring its folder again does not bring it back.
CREATE TABLE removal (fingerprint TEXT PRIMARY KEY) WITHOUT ROWID;

-- The drawing from the scan that is now in this one's file, for the same participant and visit.
ALTER TABLE drawing ADD COLUMN replaced_by INTEGER REFERENCES drawing ON DELETE SET NULL;
CREATE INDEX drawing_by_replacement ON drawing (replaced_by);
