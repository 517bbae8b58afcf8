-- A drawing is the same if its test, path, page and content are.
CREATE TABLE drawing (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    test TEXT NOT NULL,
    path TEXT NOT NULL,
    page INTEGER NOT NULL,
    content TEXT NOT NULL,
    file TEXT NOT NULL,
    added_at TEXT NOT NULL,
    participant TEXT,
    visit TEXT,
    -- Its place among the participant's drawings of this test, which changes only if it is moved to another. REDCap needs one.
    instance INTEGER,
    -- These follow from the scores and ratings, and are kept so that the queue is one look-up.
    state TEXT NOT NULL DEFAULT 'error',
    doubts INTEGER NOT NULL DEFAULT 0,
    UNIQUE (test, path, page, content)
);
CREATE INDEX drawing_by_state ON drawing (state, doubts DESC, id);
CREATE INDEX drawing_by_doubts ON drawing (doubts DESC, id, state);
CREATE INDEX drawing_by_participant ON drawing (participant, test, instance, state);

-- The page without its metadata, or the recording as it came.
CREATE TABLE sheet (
    drawing INTEGER PRIMARY KEY REFERENCES drawing ON DELETE CASCADE,
    kind TEXT NOT NULL,
    file_px_per_px REAL,
    mm_per_px REAL,
    data BLOB NOT NULL
);

CREATE TABLE score (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    drawing INTEGER NOT NULL REFERENCES drawing ON DELETE CASCADE,
    scored_at TEXT NOT NULL,
    version TEXT NOT NULL,
    model TEXT NOT NULL,
    settings TEXT NOT NULL,
    status TEXT NOT NULL,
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
    rater TEXT NOT NULL COLLATE NOCASE,
    rated_at TEXT NOT NULL,
    scores TEXT NOT NULL,
    note TEXT NOT NULL,
    blind INTEGER NOT NULL,
    settles INTEGER NOT NULL
);
CREATE INDEX rating_by_drawing ON rating (drawing, rater);

-- Undoing a rating adds to the record, and takes nothing from it.
CREATE TABLE withdrawal (
    rating INTEGER PRIMARY KEY REFERENCES rating ON DELETE CASCADE,
    withdrawn_at TEXT NOT NULL
);

CREATE TRIGGER scores_stand BEFORE UPDATE ON score BEGIN SELECT RAISE(ABORT, 'a score is never changed'); END;
CREATE TRIGGER ratings_stand BEFORE UPDATE ON rating BEGIN SELECT RAISE(ABORT, 'a rating is never changed'); END;

-- What a tablet's link may hand in. Only a hash of the link's token is kept.
CREATE TABLE invitation (
    token_hash TEXT PRIMARY KEY,
    participant TEXT NOT NULL,
    visit TEXT,
    tests TEXT NOT NULL,
    time TEXT NOT NULL,
    expires_at TEXT NOT NULL
);
