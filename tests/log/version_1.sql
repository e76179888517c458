-- A log as version 1 wrote it, from a drawn workout. Never change it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE corrections (
            id INTEGER PRIMARY KEY, workout INTEGER NOT NULL REFERENCES workouts ON DELETE CASCADE,
            kind TEXT NOT NULL, time REAL NOT NULL, value TEXT NOT NULL);
INSERT INTO "corrections" VALUES(1,1,'strike',1.44,'');
INSERT INTO "corrections" VALUES(2,1,'load',3.44,'40.0');
CREATE TABLE sets (
            workout INTEGER NOT NULL REFERENCES workouts ON DELETE CASCADE, exercise TEXT NOT NULL, reps INTEGER,
            seconds REAL NOT NULL, load_kg REAL, range_degrees REAL, out_seconds REAL, back_seconds REAL);
INSERT INTO "sets" VALUES(1,'squat',3,5.724,40.0,9.33333333333333285946e+01,8.02000000000000379252e-01,8.11999999999999944044e-01);
INSERT INTO "sets" VALUES(1,'curl',3,5.78099999999999880628e+00,NULL,1.176666666666666714e+02,7.51333333333333186487e-01,7.31666666666667353524e-01);
INSERT INTO "sets" VALUES(1,'plank',NULL,1.02660000000000017905e+01,NULL,NULL,NULL,NULL);
CREATE TABLE workouts (
            id INTEGER PRIMARY KEY AUTOINCREMENT, athlete TEXT NOT NULL, date TEXT NOT NULL, path TEXT, digest TEXT,
            person INTEGER, counted TEXT NOT NULL, UNIQUE (digest, athlete));
INSERT INTO "workouts" VALUES(1,'me','2026-03-01T07:30:00+02:00',NULL,NULL,NULL,'{"input":"poses","seconds":33.733,"count":7,"sets":[{"exercise":"squat","confidence":0.99,"person":0,"start":0.631,"end":8.361,"count":4,"joint":"knee","words":["down","up"],"mean_out_seconds":0.803,"mean_turn_seconds":0.115,"mean_back_seconds":0.807,"mean_range_degrees":94,"tension_seconds":6.902,"speed_loss":0.0,"left_minus_right_degrees":9,"unchecked":["knees_in"],"view_advice":"For knees_in, film the whole body from the front.","reps":[{"start":0.631,"turn":1.439,"end":2.356,"out_seconds":0.808,"turn_seconds":0.126,"back_seconds":0.792,"side":null,"start_degrees":175,"turn_degrees":82,"range_degrees":93,"faults":[],"fault_details":[],"shallow":false},{"start":2.637,"turn":3.442,"end":4.373,"out_seconds":0.805,"turn_seconds":0.112,"back_seconds":0.82,"side":null,"start_degrees":176,"turn_degrees":81,"range_degrees":95,"faults":[],"fault_details":[],"shallow":false},{"start":4.643,"turn":5.445,"end":6.365,"out_seconds":0.802,"turn_seconds":0.101,"back_seconds":0.819,"side":null,"start_degrees":174,"turn_degrees":81,"range_degrees":94,"faults":[],"fault_details":[],"shallow":false},{"start":6.641,"turn":7.44,"end":8.361,"out_seconds":0.799,"turn_seconds":0.123,"back_seconds":0.797,"side":null,"start_degrees":174,"turn_degrees":82,"range_degrees":92,"faults":[],"fault_details":[],"shallow":false}]},{"exercise":"curl","confidence":0.95,"person":0,"start":12.803,"end":18.584,"count":3,"joint":"elbow","words":["lift","lower"],"mean_out_seconds":0.751,"mean_turn_seconds":0.292,"mean_back_seconds":0.732,"mean_range_degrees":118,"tension_seconds":5.324,"speed_loss":0.03,"left_minus_right_degrees":-14,"unchecked":[],"view_advice":null,"reps":[{"start":12.803,"turn":13.557,"end":14.582,"out_seconds":0.754,"turn_seconds":0.283,"back_seconds":0.742,"side":null,"start_degrees":164,"turn_degrees":46,"range_degrees":118,"faults":[],"fault_details":[],"shallow":false},{"start":14.805,"turn":15.547,"end":16.574,"out_seconds":0.741,"turn_seconds":0.32,"back_seconds":0.706,"side":null,"start_degrees":165,"turn_degrees":45,"range_degrees":120,"faults":[],"fault_details":[],"shallow":false},{"start":16.808,"turn":17.566,"end":18.584,"out_seconds":0.758,"turn_seconds":0.272,"back_seconds":0.746,"side":null,"start_degrees":163,"turn_degrees":48,"range_degrees":115,"faults":[],"fault_details":[],"shallow":false}]}],"holds":[{"pose":"plank","person":0,"start":23.267,"end":33.533,"faults":[],"fault_details":[],"unchecked":[]}],"rests":[{"person":0,"start":8.361,"end":12.803},{"person":0,"start":18.584,"end":23.267}],"people":[0],"cut_off":false,"advice":null,"warnings":[]}');
CREATE INDEX workouts_by_date ON workouts (athlete, date);
CREATE INDEX corrections_by_workout ON corrections (workout);
CREATE INDEX sets_by_workout ON sets (workout);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('workouts',1);
COMMIT;
