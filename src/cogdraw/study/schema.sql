-- participant > visit > page > drawing > score or rating

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE setting_change (changed_at TEXT NOT NULL, what TEXT NOT NULL);
-- Lets a browser tell this study from another that is served at the same address.
INSERT INTO setting VALUES ('identity', '"' || lower(hex(randomblob(8))) || '"');

CREATE TABLE participant (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- The same for names that look alike, and sorts 2 before 10.
    folded TEXT NOT NULL,
    -- Who else this may be, until a person says.
    resembles INTEGER REFERENCES participant ON DELETE SET NULL
);
CREATE INDEX participant_by_folded ON participant (folded, name);
CREATE INDEX participant_in_question ON participant (resembles) WHERE resembles IS NOT NULL;

-- Another spelling, which a person said is this participant.
CREATE TABLE alias (
    name TEXT PRIMARY KEY,
    participant INTEGER NOT NULL REFERENCES participant ON DELETE CASCADE
) WITHOUT ROWID;

-- The one with no name holds a participant's pages whose visit is not known.
CREATE TABLE visit (
    id INTEGER PRIMARY KEY,
    participant INTEGER NOT NULL REFERENCES participant ON DELETE CASCADE,
    name TEXT,
    date TEXT
);
CREATE INDEX visit_by_participant ON visit (participant);

CREATE TABLE page (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    visit INTEGER REFERENCES visit ON DELETE CASCADE,
    -- The visit's name, while the participant is not known.
    unowned_visit TEXT,
    -- Whether a person said whose it is, which no table or pattern may then undo.
    by_hand INTEGER NOT NULL DEFAULT 0,
    -- Whether its files name different owners, and nobody has said which is right.
    contested INTEGER NOT NULL DEFAULT 0,
    file TEXT NOT NULL,
    number INTEGER NOT NULL,
    -- The digest of its file.
    content TEXT NOT NULL,
    -- Shared by the pages of one file, or of one sitting at a tablet.
    bundle TEXT NOT NULL,
    added_at TEXT NOT NULL
);
CREATE INDEX page_by_visit ON page (visit, bundle);
CREATE INDEX page_by_bundle ON page (bundle, number);
CREATE INDEX page_in_question ON page (contested) WHERE contested;

-- By which a page is known again: digests of the files that held it, and of its pixels.
CREATE TABLE digest (
    digest TEXT PRIMARY KEY,
    page INTEGER NOT NULL REFERENCES page ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX digest_by_page ON digest (page);

-- Each place that a page has come from, and whose it was said to be there. Only a file's path is absolute.
CREATE TABLE origin (
    path TEXT NOT NULL,
    number INTEGER NOT NULL,
    page INTEGER NOT NULL REFERENCES page ON DELETE CASCADE,
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    -- 0 once something else has been found there.
    present INTEGER NOT NULL DEFAULT 1,
    said_participant TEXT,
    said_visit TEXT,
    PRIMARY KEY (path, number, page)
) WITHOUT ROWID;
CREATE INDEX origin_by_page ON origin (page);
CREATE INDEX origin_by_name ON origin (name, said_participant);

-- The page as it was scored, or the recording as it came.
CREATE TABLE sheet (
    page INTEGER PRIMARY KEY REFERENCES page ON DELETE CASCADE,
    kind TEXT NOT NULL,
    file_px_per_px REAL,
    mm_per_px REAL,
    photo INTEGER NOT NULL DEFAULT 0,
    data BLOB NOT NULL,
    colour BLOB
);

-- An uploaded picture at its full size, without its metadata. There may be no other copy of it.
CREATE TABLE original (page INTEGER PRIMARY KEY REFERENCES page ON DELETE CASCADE, data BLOB NOT NULL);

-- That a page was searched for a test, and how. `absent` is the row that says that the test is not on it.
CREATE TABLE search (
    page INTEGER NOT NULL REFERENCES page ON DELETE CASCADE,
    test TEXT NOT NULL,
    -- What the person was asked to draw, such as a time.
    asked TEXT NOT NULL,
    method INTEGER NOT NULL REFERENCES method,
    absent TEXT,
    PRIMARY KEY (page, test)
) WITHOUT ROWID;
CREATE INDEX search_by_test ON search (test, method, asked);

CREATE TABLE method (
    id INTEGER PRIMARY KEY,
    version TEXT NOT NULL,
    model TEXT NOT NULL,
    settings TEXT NOT NULL,
    UNIQUE (version, model, settings)
);

CREATE TABLE drawing (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    page INTEGER NOT NULL REFERENCES page ON DELETE CASCADE,
    test TEXT NOT NULL,
    -- Empty for the test's usual one. A person may change `condition`; `found_as` is what the machine said.
    condition TEXT NOT NULL DEFAULT '',
    found_as TEXT,
    -- Where a person said that it is, as shares of the page.
    box TEXT,
    added_at TEXT NOT NULL,
    -- Its repeat instance in REDCap.
    instance INTEGER,
    -- The drawing that counts in its place: that of a later scan, or the one that a person chose.
    replaced_by INTEGER REFERENCES drawing ON DELETE SET NULL,
    chosen INTEGER NOT NULL DEFAULT 0,
    -- The scales on which a person had scored the scan that it replaces otherwise.
    held TEXT NOT NULL DEFAULT '',
    -- These follow from the rest, and are kept so that each view is one look-up.
    state TEXT NOT NULL DEFAULT 'error',
    confidence REAL NOT NULL DEFAULT 0,
    drawn INTEGER NOT NULL DEFAULT 0,
    rivalled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX drawing_by_page ON drawing (page, test);
CREATE INDEX drawing_by_state ON drawing (state, confidence, id, test, drawn);
CREATE INDEX drawing_by_item ON drawing (test, condition, drawn);
CREATE INDEX drawing_by_successor ON drawing (replaced_by) WHERE replaced_by IS NOT NULL;
CREATE INDEX drawing_in_question ON drawing (rivalled) WHERE rivalled;

-- The last repeat instance that was given, by a hash of the participant's name. It outlives their drawings.
CREATE TABLE instance (record TEXT, test TEXT, last INTEGER NOT NULL, PRIMARY KEY (record, test)) WITHOUT ROWID;

CREATE TABLE score (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    drawing INTEGER NOT NULL REFERENCES drawing ON DELETE CASCADE,
    scored_at TEXT NOT NULL,
    method INTEGER NOT NULL REFERENCES method,
    columns TEXT NOT NULL,
    reasons TEXT NOT NULL
);
CREATE INDEX score_by_drawing ON score (drawing, id);

-- The latest score's pictures, as JPEG: the drawing alone, and with the evidence on it.
CREATE TABLE picture (
    drawing INTEGER PRIMARY KEY REFERENCES drawing ON DELETE CASCADE,
    plain BLOB NOT NULL,
    evidence BLOB NOT NULL
);

CREATE TABLE rating (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    drawing INTEGER NOT NULL REFERENCES drawing ON DELETE CASCADE,
    rater TEXT NOT NULL,
    -- The name in one case, whatever its alphabet.
    rater_key TEXT NOT NULL,
    rated_at TEXT NOT NULL,
    scores TEXT NOT NULL,
    note TEXT NOT NULL,
    blind INTEGER NOT NULL,
    -- The scales on which it settles a disagreement.
    settles TEXT NOT NULL,
    -- Chosen by the sender, so that sending it again stores nothing.
    key TEXT,
    -- Undoing a rating adds to the record, and takes nothing from it.
    withdrawn_at TEXT
);
CREATE INDEX rating_by_drawing ON rating (drawing);

-- Follows from the ratings: who has rated a drawing on every one of its scales.
CREATE TABLE rated_whole (
    drawing INTEGER NOT NULL REFERENCES drawing ON DELETE CASCADE,
    rater_key TEXT NOT NULL,
    PRIMARY KEY (drawing, rater_key)
) WITHOUT ROWID;
CREATE INDEX rated_whole_by_rater ON rated_whole (rater_key);

CREATE TRIGGER scores_stand BEFORE UPDATE ON score BEGIN SELECT RAISE(ABORT, 'a score is never changed'); END;
CREATE TRIGGER ratings_stand BEFORE UPDATE OF drawing, rater, rated_at, scores, note, blind, settles ON rating
BEGIN SELECT RAISE(ABORT, 'a rating is never changed'); END;

-- The tasks that a participant was invited to do on a tablet.
CREATE TABLE sitting (
    key TEXT PRIMARY KEY,
    visit INTEGER NOT NULL REFERENCES visit ON DELETE CASCADE,
    tasks TEXT NOT NULL,
    asked TEXT NOT NULL,
    started_at TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sitting_by_visit ON sitting (visit);
CREATE INDEX sitting_open ON sitting (started_at) WHERE NOT closed;

-- Only a hash of a link's token is kept.
CREATE TABLE link (
    token_hash TEXT PRIMARY KEY,
    sitting TEXT NOT NULL REFERENCES sitting ON DELETE CASCADE,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

-- Hashes of what was removed, so that scoring its folder again does not bring it back.
CREATE TABLE removal (fingerprint TEXT PRIMARY KEY, withdrawal TEXT) WITHOUT ROWID;

CREATE VIEW owned_page AS
SELECT p.*, coalesce(v.name, p.unowned_visit) AS visit_name, v.date AS visit_date,
    w.id AS participant, w.name AS participant_name, w.resembles
FROM page p LEFT JOIN visit v ON v.id = p.visit LEFT JOIN participant w ON w.id = v.participant;
