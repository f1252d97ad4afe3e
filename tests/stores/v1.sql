PRAGMA application_id = 1280199507;
PRAGMA user_version = 1;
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
);
INSERT INTO "contents" VALUES(1,X'4746700D6AB631F3758368616D58FC96','html',NULL,5,'[2,3,4,5,6]','{"2":["lost"]}',NULL,X'28B52FFD20021100005B5D',X'28B52FFD6036004504004286151A80B73A802570C8DFC1477C4E4262AB63187F1321CF230966C6088CE19D8E84D27D85A618C9218B5390E1162524F2ED1B797A863716BA7EDE6CE00EC96A80767C2F429FEF7632808EA4D2A0412340798E32EC265E2B140040C85405621A20D560900C9A1C41034C01844728100C840CA1802B03216404C481E02014DBCA4E232C8666A50C');
INSERT INTO "contents" VALUES(2,X'2010B1617867F0E1321A86C0CB18C2B4','html',NULL,0,'[]',NULL,NULL,X'28B52FFD20084100005B2268657265225D',X'28B52FFD20021100005B5D');
INSERT INTO "contents" VALUES(3,X'6D49B5502F1A89785EB1398ADD035EBD','html',NULL,0,'[]',NULL,NULL,X'28B52FFD20021100005B5D',X'28B52FFD20021100005B5D');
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
INSERT INTO "findings" VALUES(1,1,'2f7c4542c804','http://127.0.0.1:45261/old',3,1,'warning','permanent_redirect',301,'301 Moved Permanently','[["http://127.0.0.1:45261/a", 200]]','http://127.0.0.1:45261/a',1,'new',1.79819325326620101926e+09,0);
INSERT INTO "findings" VALUES(1,2,'2cc046d5a792','http://127.0.0.1:45261/gone',4,1,'broken','http_error',404,'404 Not Found',NULL,NULL,1,'new',1.79819325326620101926e+09,0);
INSERT INTO "findings" VALUES(1,3,'47feec1537fb','http://127.0.0.1:45261/mended',5,1,'broken','http_error',404,'404 Not Found',NULL,NULL,1,'new',1.79819325326620101926e+09,0);
INSERT INTO "findings" VALUES(1,4,'b8e3d42dfbf8','http://127.0.0.1:45261/a#lost',2,1,'broken','missing_fragment',200,'the page has no anchor "lost"',NULL,NULL,1,'new',1.79819325326620101926e+09,0);
INSERT INTO "findings" VALUES(2,1,'2f7c4542c804','http://127.0.0.1:45261/old',3,1,'warning','permanent_redirect',301,'301 Moved Permanently','[["http://127.0.0.1:45261/a", 200]]','http://127.0.0.1:45261/a',1,'known',1.79819325326620101926e+09,0);
INSERT INTO "findings" VALUES(2,2,'2cc046d5a792','http://127.0.0.1:45261/gone',4,1,'broken','http_error',404,'404 Not Found',NULL,NULL,1,'known',1.79819325326620101926e+09,0);
INSERT INTO "findings" VALUES(2,3,'b8e3d42dfbf8','http://127.0.0.1:45261/a#lost',2,1,'broken','missing_fragment',200,'the page has no anchor "lost"',NULL,NULL,1,'known',1.79819325326620101926e+09,0);
CREATE TABLE fixes (
    run_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (run_id, key)
) WITHOUT ROWID;
INSERT INTO "fixes" VALUES(2,'47feec1537fb','http://127.0.0.1:45261/mended','broken');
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
INSERT INTO "history" VALUES(1,'2f7c4542c804','http://127.0.0.1:45261/old',3,'warning','permanent_redirect',1.79819325326620101926e+09,1,2,NULL,NULL);
INSERT INTO "history" VALUES(2,'2cc046d5a792','http://127.0.0.1:45261/gone',4,'broken','http_error',1.79819325326620101926e+09,1,2,NULL,NULL);
INSERT INTO "history" VALUES(3,'47feec1537fb','http://127.0.0.1:45261/mended',5,'broken','http_error',1.79819325326620101926e+09,1,1,NULL,2);
INSERT INTO "history" VALUES(4,'b8e3d42dfbf8','http://127.0.0.1:45261/a#lost',2,'broken','missing_fragment',1.79819325326620101926e+09,1,2,NULL,NULL);
CREATE TABLE holders (
    history_id INTEGER NOT NULL,
    page_id INTEGER NOT NULL,
    PRIMARY KEY (history_id, page_id)
) WITHOUT ROWID;
INSERT INTO "holders" VALUES(1,1);
INSERT INTO "holders" VALUES(2,1);
INSERT INTO "holders" VALUES(4,1);
CREATE TABLE latest (
    url_id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL
);
INSERT INTO "latest" VALUES(1,2);
INSERT INTO "latest" VALUES(2,2);
INSERT INTO "latest" VALUES(3,2);
INSERT INTO "latest" VALUES(5,2);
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
INSERT INTO "origins" VALUES(1,'http://127.0.0.1:45261',NULL,1,NULL,NULL);
INSERT INTO "origins" VALUES(2,'http://127.0.0.1:45261',NULL,1,NULL,NULL);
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
INSERT INTO "results" VALUES(1,1,0,0,NULL,0,0,1,1,0,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,1,'1 links','text/html',NULL,NULL,'4eb3607f9a49398a  ',1,0,1798193253,0);
INSERT INTO "results" VALUES(1,2,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,2,'1 links','text/html',NULL,NULL,NULL,1,1,1798193253,0);
INSERT INTO "results" VALUES(1,3,1,0,1,0,0,1,1,NULL,'ok',NULL,NULL,301,2,NULL,0,0,'[["http://127.0.0.1:45261/a", 200]]',2,0,NULL,'1 links','text/html',NULL,NULL,NULL,1,3,1798193253,0);
INSERT INTO "results" VALUES(1,4,1,0,1,0,0,1,1,NULL,'broken','http_error','404 Not Found',404,NULL,NULL,0,0,NULL,NULL,0,NULL,'1 links','text/html',NULL,NULL,NULL,1,3,1798193253,0);
INSERT INTO "results" VALUES(1,5,1,0,1,0,0,1,1,NULL,'broken','http_error','404 Not Found',404,NULL,NULL,0,0,NULL,NULL,0,NULL,'1 links','text/html',NULL,NULL,NULL,1,4,1798193253,0);
INSERT INTO "results" VALUES(1,6,1,0,1,0,0,0,0,NULL,'skipped','scheme',NULL,NULL,NULL,NULL,0,0,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "results" VALUES(2,1,0,0,NULL,0,0,1,1,0,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,1,'1 links','text/html',NULL,NULL,'4eb3607f9a49398a  ',1,0,1798193253,0);
INSERT INTO "results" VALUES(2,2,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,2,'1 links','text/html',NULL,NULL,NULL,1,1,1798193253,0);
INSERT INTO "results" VALUES(2,3,1,0,1,0,0,1,1,NULL,'ok',NULL,NULL,301,2,NULL,0,0,'[["http://127.0.0.1:45261/a", 200]]',2,0,NULL,'1 links','text/html',NULL,NULL,NULL,1,2,1798193253,0);
INSERT INTO "results" VALUES(2,4,1,0,1,0,0,1,1,NULL,'broken','http_error','404 Not Found',404,NULL,NULL,0,0,NULL,NULL,0,NULL,'1 links','text/html',NULL,NULL,NULL,1,3,1798193253,0);
INSERT INTO "results" VALUES(2,5,1,0,1,0,0,1,1,1,'ok',NULL,NULL,200,NULL,NULL,0,0,NULL,NULL,0,3,'1 links','text/html',NULL,NULL,NULL,1,4,1798193253,0);
INSERT INTO "results" VALUES(2,6,1,0,1,0,0,0,0,NULL,'skipped','scheme',NULL,NULL,NULL,NULL,0,0,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,0);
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
INSERT INTO "runs" VALUES(1,'20261225-100733-14a7','example','["http://127.0.0.1:45261/"]','{"seed": ["http://127.0.0.1:45261/"], "scope": "auto", "allow_domains": [], "external": "check", "exclude": [], "no_crawl": [], "include": [], "max_depth": null, "max_pages": null, "max_variants": 5000, "strip_params": [], "fragments": "internal", "robots": "obey", "nofollow": "follow", "sitemap": "auto", "private": "auto", "header": null, "cookie": null, "auth": null, "user_agent": "Mozilla/5.0 (compatible; linkspider/0.1.0)", "proxy": null, "ca_file": null, "insecure": false, "concurrency": 64, "per_host": 4, "per_external_host": 2, "delay": 0.0, "jitter": 0.0, "timeout": 20.0, "retries": 2, "max_time": null, "site": "example", "db": "v1.db", "resume": true, "report": [], "min_pages": 1, "fail_on": ["broken"], "baseline": null, "revalidate": true, "external_cache": null, "keep_runs": null, "quiet": false, "notify": null, "config": null}','7327db90aa77209a','complete',NULL,NULL,'process 1 on example',1.79819325326620101926e+09,1.79819325333808636667e+09,1.79819325330910634993e+09,'{"scope": ["127.0.0.1:45261/"], "seconds": 0.07820373899994593, "private_seeds": true, "adopted": [], "working_seeds": ["http://127.0.0.1:45261/"], "ignore_remarks": [], "has_past": false}','{"urls": 6, "pages": 2, "links": 5, "ok": 3, "broken": 2, "unverified": 0, "skipped": 1, "warnings": 1, "ignored": 0, "new": 4, "fixed": 0, "missing_fragments": 1, "pending": 0}','[]',0);
INSERT INTO "runs" VALUES(2,'20261225-100733-b6ca','example','["http://127.0.0.1:45261/"]','{"seed": ["http://127.0.0.1:45261/"], "scope": "auto", "allow_domains": [], "external": "check", "exclude": [], "no_crawl": [], "include": [], "max_depth": null, "max_pages": null, "max_variants": 5000, "strip_params": [], "fragments": "internal", "robots": "obey", "nofollow": "follow", "sitemap": "auto", "private": "auto", "header": null, "cookie": null, "auth": null, "user_agent": "Mozilla/5.0 (compatible; linkspider/0.1.0)", "proxy": null, "ca_file": null, "insecure": false, "concurrency": 64, "per_host": 4, "per_external_host": 2, "delay": 0.0, "jitter": 0.0, "timeout": 20.0, "retries": 2, "max_time": null, "site": "example", "db": "v1.db", "resume": true, "report": [], "min_pages": 1, "fail_on": ["broken"], "baseline": null, "revalidate": true, "external_cache": null, "keep_runs": null, "quiet": false, "notify": null, "config": null}','7327db90aa77209a','complete',NULL,NULL,'process 1 on example',1.79819325390296769142e+09,1.79819325396410274503e+09,1.79819325394708514212e+09,'{"scope": ["127.0.0.1:45261/"], "seconds": 0.06273010199947748, "private_seeds": true, "adopted": [], "working_seeds": ["http://127.0.0.1:45261/"], "ignore_remarks": [], "has_past": true}','{"urls": 6, "pages": 3, "links": 5, "ok": 4, "broken": 1, "unverified": 0, "skipped": 1, "warnings": 1, "ignored": 0, "new": 0, "fixed": 1, "missing_fragments": 1, "pending": 0}','[]',0);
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
INSERT INTO "sources" VALUES(1,4,1,'/a#lost','a[href]',1,'to 0',NULL);
INSERT INTO "sources" VALUES(2,1,1,'/old','a[href]',2,'to 1',NULL);
INSERT INTO "sources" VALUES(2,2,1,'/gone','a[href]',3,'to 2',NULL);
INSERT INTO "sources" VALUES(2,3,1,'/a#lost','a[href]',1,'to 0',NULL);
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
INSERT INTO "urls" VALUES(1,'http://127.0.0.1:45261/');
INSERT INTO "urls" VALUES(2,'http://127.0.0.1:45261/a');
INSERT INTO "urls" VALUES(3,'http://127.0.0.1:45261/old');
INSERT INTO "urls" VALUES(4,'http://127.0.0.1:45261/gone');
INSERT INTO "urls" VALUES(5,'http://127.0.0.1:45261/mended');
INSERT INTO "urls" VALUES(6,'mailto:x');
INSERT INTO "urls" VALUES(7,'http://127.0.0.1:45261/sitemap.xml');
CREATE INDEX redirects ON results (run_id) WHERE location_id IS NOT NULL;
CREATE UNIQUE INDEX open_findings ON history (key) WHERE closed_run IS NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',2);
COMMIT;
