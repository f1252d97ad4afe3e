PRAGMA application_id = 1280199507;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE contents (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL,
    format TEXT NOT NULL,
    cut TEXT,
    link_count INTEGER NOT NULL,
    targets TEXT NOT NULL,          -- JSON: [url id]
    fragments TEXT,                 -- JSON: {url id: [fragment]}
    insecure TEXT,                  -- JSON: [url id] loaded over http by an https page
    anchors BLOB,                   -- zstd JSON: [name]; NULL if any fragment passes
    links BLOB NOT NULL             -- zstd JSON: [[url, fragment, href, element, line, text,
                                    --              flags]]
, problems TEXT);
INSERT INTO "contents" VALUES(1,X'65417158EF249A3DADE9E6CD059818DB','html',NULL,6,'[2,3,4,5,6,7]','{"2":["none"],"6":["b"]}',NULL,X'28B52FFD20021100005B5D',X'28B52FFD608B00B504005247171870B73AE17753C7C0AAA5FBFF311285756D93352C0700300C6B959B081C2E514122DAE0A0B6F5DD7C3BA80DA5E7E28307F91E98E3DBB723C8AF7217809CBEB9D7F10A8862035BDF2FCAE89B6D910E4286D1A2458B63768D644EC44A05170020A408055E04244CA6403010042370010801714728015300E1110A0403214328C045C60EC301C14048100A6865A7111643B35206',NULL);
INSERT INTO "contents" VALUES(2,X'95A432D57842AABCD64EE552121B0B00','html',NULL,0,'[]',NULL,NULL,X'28B52FFD20052900005B2278225D',X'28B52FFD20021100005B5D','[["house/title","the page has no title"]]');
INSERT INTO "contents" VALUES(3,X'B007ADE22F59A513761D679C4F0C7096','markdown',NULL,0,'[]',NULL,NULL,X'28B52FFD20052900005B2262225D',X'28B52FFD20021100005B5D',NULL);
INSERT INTO "contents" VALUES(4,X'4CBCAEFC219F465D647E46393180363D','pdf','damaged',0,'[]',NULL,NULL,NULL,X'28B52FFD20021100005B5D',NULL);
INSERT INTO "contents" VALUES(5,X'6D49B5502F1A89785EB1398ADD035EBD','html',NULL,0,'[]',NULL,NULL,X'28B52FFD20021100005B5D',X'28B52FFD20021100005B5D',NULL);
CREATE TABLE families (
    run_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (run_id, key)
) WITHOUT ROWID;
CREATE TABLE findings (
    run_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    key TEXT NOT NULL,              -- the same in every run
    url TEXT NOT NULL,
    url_id INTEGER,
    internal INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    reason TEXT NOT NULL,
    status INTEGER,
    detail TEXT,
    redirects TEXT,
    suggestion TEXT,
    source_count INTEGER NOT NULL,
    change TEXT NOT NULL,
    first_seen REAL NOT NULL,
    ignored INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;
INSERT INTO "findings" VALUES(1,1,'e0e6f9ee8670','http://127.0.0.1:33247/old',3,1,'warning','permanent_redirect',301,'301 Moved Permanently','[["http://127.0.0.1:33247/a", 200]]','http://127.0.0.1:33247/a',1,'new',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(1,2,'30141577cae7','http://127.0.0.1:33247/gone',4,1,'broken','http_error',404,'404 Not Found',NULL,NULL,1,'new',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(1,3,'04085f6a54db','http://127.0.0.1:33247/mended',5,1,'broken','http_error',404,'404 Not Found',NULL,NULL,1,'new',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(1,4,'6ea79baa5e2c','http://127.0.0.1:33247/c.pdf',7,1,'warning','unreadable',200,'the PDF is damaged',NULL,NULL,1,'new',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(1,5,'696f23f63125','http://127.0.0.1:33247/a',2,1,'warning','house/title',200,'the page has no title',NULL,NULL,1,'new',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(1,6,'2477a2f08cb2','http://127.0.0.1:33247/a#none',2,1,'broken','missing_fragment',200,'the page has no anchor "none"',NULL,NULL,1,'new',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(2,1,'e0e6f9ee8670','http://127.0.0.1:33247/old',3,1,'warning','permanent_redirect',301,'301 Moved Permanently','[["http://127.0.0.1:33247/a", 200]]','http://127.0.0.1:33247/a',1,'known',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(2,2,'30141577cae7','http://127.0.0.1:33247/gone',4,1,'broken','http_error',404,'404 Not Found',NULL,NULL,1,'known',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(2,3,'6ea79baa5e2c','http://127.0.0.1:33247/c.pdf',7,1,'warning','unreadable',200,'the PDF is damaged',NULL,NULL,1,'known',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(2,4,'696f23f63125','http://127.0.0.1:33247/a',2,1,'warning','house/title',200,'the page has no title',NULL,NULL,1,'known',1.79820568860237669939e+09,0);
INSERT INTO "findings" VALUES(2,5,'2477a2f08cb2','http://127.0.0.1:33247/a#none',2,1,'broken','missing_fragment',200,'the page has no anchor "none"',NULL,NULL,1,'known',1.79820568860237669939e+09,0);
CREATE TABLE fixes (
    run_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (run_id, key)
) WITHOUT ROWID;
INSERT INTO "fixes" VALUES(2,'04085f6a54db','http://127.0.0.1:33247/mended','broken');
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    url_id INTEGER,
    verdict TEXT NOT NULL,
    reason TEXT NOT NULL,
    first_seen REAL NOT NULL,
    first_run INTEGER NOT NULL,
    last_run INTEGER NOT NULL,
    broke_run INTEGER,              -- where it went from unverified to broken
    closed_run INTEGER
);
INSERT INTO "history" VALUES(1,'e0e6f9ee8670','http://127.0.0.1:33247/old',3,'warning','permanent_redirect',1.79820568860237669939e+09,1,2,NULL,NULL);
INSERT INTO "history" VALUES(2,'30141577cae7','http://127.0.0.1:33247/gone',4,'broken','http_error',1.79820568860237669939e+09,1,2,NULL,NULL);
INSERT INTO "history" VALUES(3,'04085f6a54db','http://127.0.0.1:33247/mended',5,'broken','http_error',1.79820568860237669939e+09,1,1,NULL,2);
INSERT INTO "history" VALUES(4,'6ea79baa5e2c','http://127.0.0.1:33247/c.pdf',7,'warning','unreadable',1.79820568860237669939e+09,1,2,NULL,NULL);
INSERT INTO "history" VALUES(5,'696f23f63125','http://127.0.0.1:33247/a',2,'warning','house/title',1.79820568860237669939e+09,1,2,NULL,NULL);
INSERT INTO "history" VALUES(6,'2477a2f08cb2','http://127.0.0.1:33247/a#none',2,'broken','missing_fragment',1.79820568860237669939e+09,1,2,NULL,NULL);
CREATE TABLE holders (
    history_id INTEGER NOT NULL,
    page_id INTEGER NOT NULL,
    PRIMARY KEY (history_id, page_id)
) WITHOUT ROWID;
INSERT INTO "holders" VALUES(1,1);
INSERT INTO "holders" VALUES(2,1);
INSERT INTO "holders" VALUES(4,1);
INSERT INTO "holders" VALUES(5,1);
INSERT INTO "holders" VALUES(6,1);
CREATE TABLE latest (
    url_id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL
);
INSERT INTO "latest" VALUES(1,2);
INSERT INTO "latest" VALUES(2,2);
INSERT INTO "latest" VALUES(3,2);
INSERT INTO "latest" VALUES(5,2);
INSERT INTO "latest" VALUES(6,2);
INSERT INTO "latest" VALUES(7,2);
CREATE TABLE listings (
    run_id INTEGER NOT NULL,
    url_id INTEGER NOT NULL,
    content_id INTEGER NOT NULL,
    PRIMARY KEY (run_id, url_id)
) WITHOUT ROWID;
CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    delivered TEXT NOT NULL DEFAULT '[]'  -- JSON: keys of the targets that have it
);
CREATE TABLE origins (
    run_id INTEGER NOT NULL,
    origin TEXT NOT NULL,
    certificate_expiry REAL,
    probed INTEGER NOT NULL DEFAULT 0,
    error_signature TEXT,           -- of its answer for a made-up path, if that is a page
    error_location TEXT,
    PRIMARY KEY (run_id, origin)
) WITHOUT ROWID;
INSERT INTO "origins" VALUES(1,'http://127.0.0.1:33247',NULL,1,NULL,NULL);
INSERT INTO "origins" VALUES(2,'http://127.0.0.1:33247',NULL,1,NULL,NULL);
CREATE TABLE results (
    run_id INTEGER NOT NULL,
    url_id INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    indirect INTEGER NOT NULL,
    parent_id INTEGER,
    hops INTEGER NOT NULL,
    nofollow INTEGER NOT NULL,
    internal INTEGER NOT NULL,
    followable INTEGER NOT NULL,    -- whether the scope and the patterns allow following it
    followed INTEGER,               -- the depth at which its links were enqueued
    verdict TEXT,
    reason TEXT,
    detail TEXT,
    status INTEGER,
    location_id INTEGER,
    location_fragment TEXT,
    sets_cookie INTEGER NOT NULL DEFAULT 0,
    walked INTEGER NOT NULL DEFAULT 0,
    chain TEXT,                     -- JSON: [[url, status]] for each hop after this one
    final_id INTEGER,
    final_has_fragment INTEGER NOT NULL DEFAULT 0,
    content_id INTEGER,
    reader TEXT,                    -- the extractor's version and what it was asked for
    content_type TEXT,
    etag TEXT,
    last_modified TEXT,
    signature TEXT,
    attempts INTEGER NOT NULL DEFAULT 0,
    elapsed_ms INTEGER,
    checked_at INTEGER,
    asked_again INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, url_id)
) WITHOUT ROWID;
INSERT INTO "results" VALUES(1,1,0,0,NULL,0,0,1,1,0,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,1,'2 links house 1.0 pdf','text/html',NULL,NULL,'a7e63a0d851bfb5b  ',1,0,1798205688,0);
INSERT INTO "results" VALUES(1,2,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,2,'2 links house 1.0 pdf','text/html','"1"',NULL,NULL,1,1,1798205688,0);
INSERT INTO "results" VALUES(1,3,1,0,1,0,0,1,1,NULL,'ok',NULL,NULL,301,2,NULL,0,0,'[["http://127.0.0.1:33247/a", 200]]',2,0,NULL,'2 links house 1.0 pdf','text/html',NULL,NULL,NULL,1,69,1798205688,0);
INSERT INTO "results" VALUES(1,4,1,0,1,0,0,1,1,NULL,'broken','http_error','404 Not Found',404,NULL,NULL,0,0,NULL,NULL,0,NULL,'2 links house 1.0 pdf','text/html',NULL,NULL,NULL,1,69,1798205688,0);
INSERT INTO "results" VALUES(1,5,1,0,1,0,0,1,1,NULL,'broken','http_error','404 Not Found',404,NULL,NULL,0,0,NULL,NULL,0,NULL,'2 links house 1.0 pdf','text/html',NULL,NULL,NULL,1,69,1798205688,0);
INSERT INTO "results" VALUES(1,6,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,3,'2 links house 1.0 pdf','text/markdown',NULL,NULL,NULL,1,2,1798205688,0);
INSERT INTO "results" VALUES(1,7,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,4,'2 links house 1.0 pdf','application/pdf',NULL,NULL,NULL,1,1,1798205688,0);
INSERT INTO "results" VALUES(2,1,0,0,NULL,0,0,1,1,0,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,1,'2 links house 1.0 pdf','text/html',NULL,NULL,'a7e63a0d851bfb5b  ',1,0,1798205689,0);
INSERT INTO "results" VALUES(2,2,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,2,'2 links house 1.0 pdf','text/html','"1"',NULL,NULL,1,1,1798205689,0);
INSERT INTO "results" VALUES(2,3,1,0,1,0,0,1,1,NULL,'ok',NULL,NULL,301,2,NULL,0,0,'[["http://127.0.0.1:33247/a", 200]]',2,0,NULL,'2 links house 1.0 pdf','text/html',NULL,NULL,NULL,1,57,1798205690,0);
INSERT INTO "results" VALUES(2,4,1,0,1,0,0,1,1,NULL,'broken','http_error','404 Not Found',404,NULL,NULL,0,0,NULL,NULL,0,NULL,'2 links house 1.0 pdf','text/html',NULL,NULL,NULL,1,57,1798205690,0);
INSERT INTO "results" VALUES(2,5,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,5,'2 links house 1.0 pdf','text/html',NULL,NULL,NULL,1,57,1798205690,0);
INSERT INTO "results" VALUES(2,6,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,3,'2 links house 1.0 pdf','text/markdown',NULL,NULL,NULL,1,2,1798205689,0);
INSERT INTO "results" VALUES(2,7,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,4,'2 links house 1.0 pdf','application/pdf',NULL,NULL,NULL,1,1,1798205690,0);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    site TEXT NOT NULL,
    seeds TEXT NOT NULL,
    options TEXT NOT NULL,
    crawl_key TEXT NOT NULL,        -- runs with the same key may resume each other
    state TEXT NOT NULL,
    reason TEXT,
    detail TEXT,
    holder TEXT NOT NULL,           -- the process that wrote it last
    started REAL NOT NULL,
    active REAL NOT NULL,
    finished REAL,
    facts TEXT NOT NULL DEFAULT '{}',
    counts TEXT NOT NULL DEFAULT '{}',
    limits_hit TEXT NOT NULL DEFAULT '[]',
    pruned INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "runs" VALUES(1,'20261225-133448-3cc9','127.0.0.1-33247','["http://127.0.0.1:33247/"]','{"seed": ["http://127.0.0.1:33247/"], "scope": "auto", "allow_domains": [], "external": "check", "exclude": [], "no_crawl": [], "include": [], "max_depth": null, "max_pages": null, "max_variants": 5000, "strip_params": [], "fragments": "internal", "robots": "obey", "nofollow": "follow", "sitemap": "auto", "private": "auto", "base_url": null, "remap": [], "render": false, "header": null, "cookie": null, "auth": null, "login_url": null, "login_fields": null, "user_agent": "Mozilla/5.0 (compatible; linkspider/0.1.0)", "proxy": null, "ca_file": null, "insecure": false, "concurrency": 64, "per_host": 4, "per_external_host": 2, "tabs": 4, "delay": 0.0, "jitter": 0.0, "timeout": 20.0, "retries": 2, "max_time": null, "redis": null, "workers": 1, "site": "127.0.0.1-33247", "db": "s.db", "resume": true, "report": ["v2.json", "v2.jsonl"], "min_pages": 1, "fail_on": ["broken"], "baseline": null, "revalidate": true, "external_cache": null, "keep_runs": null, "quiet": false, "notify": null, "config": null}','e4ed003436c92e37','complete',NULL,NULL,'process 1 on host',1.79820568860237669939e+09,1.79820568890172982211e+09,1.79820568887556910516e+09,'{"credentials": [], "scope": ["127.0.0.1:33247/"], "seconds": 0.23972052399949462, "meter": {"requests": {"127.0.0.1:33247": 10}, "retries": 0, "fetch": {"counts": [7, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "sum": 0.21561665699937294}, "queue": {"counts": [2, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "sum": 0.07390376599869342}}, "private_seeds": true, "adopted": [], "working_seeds": ["http://127.0.0.1:33247/"], "ignore_remarks": [], "has_past": false}','{"urls": 7, "pages": 3, "links": 6, "ok": 5, "broken": 2, "unverified": 0, "skipped": 0, "warnings": 3, "ignored": 0, "new": 6, "fixed": 0, "missing_fragments": 1, "pending": 0}','[]',0);
INSERT INTO "runs" VALUES(2,'20261225-133449-e1a5','127.0.0.1-33247','["http://127.0.0.1:33247/"]','{"seed": ["http://127.0.0.1:33247/"], "scope": "auto", "allow_domains": [], "external": "check", "exclude": [], "no_crawl": [], "include": [], "max_depth": null, "max_pages": null, "max_variants": 5000, "strip_params": [], "fragments": "internal", "robots": "obey", "nofollow": "follow", "sitemap": "auto", "private": "auto", "base_url": null, "remap": [], "render": false, "header": null, "cookie": null, "auth": null, "login_url": null, "login_fields": null, "user_agent": "Mozilla/5.0 (compatible; linkspider/0.1.0)", "proxy": null, "ca_file": null, "insecure": false, "concurrency": 64, "per_host": 4, "per_external_host": 2, "tabs": 4, "delay": 0.0, "jitter": 0.0, "timeout": 20.0, "retries": 2, "max_time": null, "redis": null, "workers": 1, "site": "127.0.0.1-33247", "db": "s.db", "resume": true, "report": ["v2.json", "v2.jsonl"], "min_pages": 1, "fail_on": ["broken"], "baseline": null, "revalidate": true, "external_cache": null, "keep_runs": null, "quiet": false, "notify": null, "config": null}','e4ed003436c92e37','complete',NULL,NULL,'process 1 on host',1.79820568976362371443e+09,1.79820569003812932972e+09,1.79820569001046752935e+09,'{"credentials": [], "scope": ["127.0.0.1:33247/"], "seconds": 0.20899570600067818, "meter": {"requests": {"127.0.0.1:33247": 10}, "retries": 0, "fetch": {"counts": [7, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "sum": 0.17888075400060188}, "queue": {"counts": [5, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "sum": 0.06579967299967393}}, "private_seeds": true, "adopted": [], "working_seeds": ["http://127.0.0.1:33247/"], "ignore_remarks": [], "has_past": true}','{"urls": 7, "pages": 4, "links": 6, "ok": 6, "broken": 1, "unverified": 0, "skipped": 0, "warnings": 3, "ignored": 0, "new": 0, "fixed": 1, "missing_fragments": 1, "pending": 0}','[]',0);
CREATE TABLE sources (
    run_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    page_id INTEGER NOT NULL,
    href TEXT NOT NULL,
    element TEXT NOT NULL,
    line INTEGER,
    text TEXT NOT NULL,
    other_lines TEXT,
    PRIMARY KEY (run_id, number, page_id)
) WITHOUT ROWID;
INSERT INTO "sources" VALUES(1,1,1,'/old','a[href]',2,'to 1',NULL);
INSERT INTO "sources" VALUES(1,2,1,'/gone','a[href]',3,'to 2',NULL);
INSERT INTO "sources" VALUES(1,3,1,'/mended','a[href]',4,'to 3',NULL);
INSERT INTO "sources" VALUES(1,4,1,'/c.pdf','a[href]',6,'to 5',NULL);
INSERT INTO "sources" VALUES(1,5,1,'/a#none','a[href]',1,'to 0',NULL);
INSERT INTO "sources" VALUES(1,6,1,'/a#none','a[href]',1,'to 0',NULL);
INSERT INTO "sources" VALUES(2,1,1,'/old','a[href]',2,'to 1',NULL);
INSERT INTO "sources" VALUES(2,2,1,'/gone','a[href]',3,'to 2',NULL);
INSERT INTO "sources" VALUES(2,3,1,'/c.pdf','a[href]',6,'to 5',NULL);
INSERT INTO "sources" VALUES(2,4,1,'/a#none','a[href]',1,'to 0',NULL);
INSERT INTO "sources" VALUES(2,5,1,'/a#none','a[href]',1,'to 0',NULL);
CREATE TABLE streaks (
    url_id INTEGER PRIMARY KEY,
    first_run INTEGER NOT NULL,
    last_run INTEGER NOT NULL,
    runs INTEGER NOT NULL
);
CREATE TABLE traps (
    run_id INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    cause TEXT NOT NULL,
    example TEXT NOT NULL,
    PRIMARY KEY (run_id, pattern)
) WITHOUT ROWID;
CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE
);
INSERT INTO "urls" VALUES(1,'http://127.0.0.1:33247/');
INSERT INTO "urls" VALUES(2,'http://127.0.0.1:33247/a');
INSERT INTO "urls" VALUES(3,'http://127.0.0.1:33247/old');
INSERT INTO "urls" VALUES(4,'http://127.0.0.1:33247/gone');
INSERT INTO "urls" VALUES(5,'http://127.0.0.1:33247/mended');
INSERT INTO "urls" VALUES(6,'http://127.0.0.1:33247/b.md');
INSERT INTO "urls" VALUES(7,'http://127.0.0.1:33247/c.pdf');
INSERT INTO "urls" VALUES(8,'http://127.0.0.1:33247/sitemap.xml');
CREATE INDEX redirects ON results (run_id) WHERE location_id IS NOT NULL;
CREATE UNIQUE INDEX open_findings ON history (key) WHERE closed_run IS NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',2);
COMMIT;
