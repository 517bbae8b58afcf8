-- The old tables have been renamed, and the new ones made beside them.

-- A page takes the number of the drawing that has its sheet, so that a sheet has one number in both schemas.
CREATE TEMP TABLE moved (drawing INTEGER PRIMARY KEY, page INTEGER);
INSERT INTO moved
SELECT id, coalesce(min(s.drawing) OVER same_page, min(id) OVER same_page)
FROM old_drawing LEFT JOIN old_sheet s ON s.drawing = id
WINDOW same_page AS (PARTITION BY path, page, content, participant, visit);

INSERT INTO participant (name, folded)
SELECT name, folded(name) FROM (
    SELECT participant AS name, id FROM old_drawing WHERE participant IS NOT NULL
    UNION ALL SELECT participant, 1e18 FROM old_invitation
) GROUP BY name ORDER BY min(id);
UPDATE participant SET resembles = (
    SELECT min(id) FROM participant other WHERE other.folded = participant.folded AND other.id < participant.id
);

INSERT INTO visit (participant, name)
SELECT w.id, o.visit FROM (
    SELECT participant, visit, id FROM old_drawing UNION ALL SELECT participant, visit, 1e18 FROM old_invitation
) o JOIN participant w ON w.name = o.participant GROUP BY w.id, o.visit ORDER BY min(o.id);

INSERT INTO page (id, visit, by_hand, file, number, content, bundle, added_at, unowned_visit)
SELECT d.id, v.id, d.assigned_by_hand, d.file, d.page, d.content,
    CASE WHEN d.path LIKE 'tablet-%' OR d.state = 'error' THEN d.path ELSE d.content END, d.added_at,
    CASE WHEN v.id IS NULL THEN d.visit END
FROM old_drawing d JOIN moved m ON m.drawing = d.id AND m.page = d.id
LEFT JOIN participant w ON w.name = d.participant LEFT JOIN visit v ON v.participant = w.id AND v.name IS d.visit;

INSERT INTO sheet (page, kind, file_px_per_px, mm_per_px, data)
SELECT drawing, kind, file_px_per_px, mm_per_px, data FROM old_sheet WHERE drawing IN (SELECT id FROM page);

INSERT OR IGNORE INTO digest SELECT page_digest(content, number), id FROM page JOIN sheet ON page = id ORDER BY id;

-- Whose a file was said to be was not kept, but it is the owner unless a person changed that.
INSERT OR IGNORE INTO origin (path, number, page, name, content, present, said_participant, said_visit)
SELECT CASE WHEN path LIKE 'tablet-%' THEN path || ':' || test ELSE path END, d.page, m.page, name_of(file), content,
    replaced_by IS NULL, CASE WHEN NOT assigned_by_hand THEN participant END, CASE WHEN NOT assigned_by_hand THEN visit END
FROM old_drawing d JOIN moved m ON m.drawing = d.id;

INSERT INTO drawing (id, page, test, found_as, added_at, instance)
SELECT id, m.page, test, '', added_at, instance FROM old_drawing JOIN moved m ON m.drawing = id;
UPDATE drawing SET replaced_by = (SELECT replaced_by FROM old_drawing o WHERE o.id = drawing.id);

INSERT INTO instance
SELECT record_of(participant), test, max(instance) FROM old_drawing WHERE instance IS NOT NULL GROUP BY 1, 2;

INSERT INTO method (version, model, settings) SELECT DISTINCT version, model, settings FROM old_score;
INSERT INTO score
SELECT s.id, s.drawing, s.scored_at, m.id, columns_now(d.test, s.columns), reasons_now(d.test, s.reasons)
FROM old_score s JOIN method m USING (version, model, settings) JOIN drawing d ON d.id = s.drawing;

INSERT INTO search (page, test, asked, method)
SELECT d.page, d.test, asked_in(d.test, m.settings), m.id
FROM drawing d JOIN score s ON s.id = (SELECT max(id) FROM score WHERE drawing = d.id) JOIN method m ON m.id = s.method;

INSERT INTO picture SELECT drawing, plain, evidence FROM old_picture;

INSERT INTO rating (id, drawing, rater, rater_key, rated_at, scores, note, blind, settles, withdrawn_at)
SELECT id, drawing, rater, rater_key(rater), rated_at, scores, note, blind,
    CASE WHEN settles THEN scales_in(scores) ELSE '' END, withdrawn_at
FROM old_rating LEFT JOIN old_withdrawal ON rating = id;

INSERT INTO sitting (key, visit, tasks, asked, started_at)
SELECT 'tablet-' || substr(token_hash, 1, 12), v.id, tests, asked_of(time),
    strftime('%Y-%m-%dT%H:%M:%S+00:00', expires_at, '-12 hours')
FROM old_invitation i JOIN participant w ON w.name = i.participant JOIN visit v ON v.participant = w.id AND v.name IS i.visit;
INSERT INTO link SELECT token_hash, 'tablet-' || substr(token_hash, 1, 12), expires_at FROM old_invitation;

INSERT INTO removal (fingerprint) SELECT fingerprint FROM old_removal;

-- The number of a drawing that was removed is not given again.
DELETE FROM sqlite_sequence WHERE name IN ('drawing', 'score', 'rating');
INSERT INTO sqlite_sequence SELECT substr(name, 5), seq FROM sqlite_sequence WHERE name LIKE 'old%';

DROP TABLE moved;
