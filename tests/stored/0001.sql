-- A database as revision 0001 left it, with a question open.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE chains (
	number INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	user VARCHAR NOT NULL, 
	session_id VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	in_effect BOOLEAN NOT NULL, 
	left_over BOOLEAN NOT NULL, 
	stopped_at FLOAT, 
	undone_at FLOAT, 
	record TEXT NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (id)
);
INSERT INTO "chains" VALUES(1,'f7f448952f4b403a82b48319ea01adcd','owner','one','completed',1,0,1.79821572102264499665e+09,NULL,'{"id":"f7f448952f4b403a82b48319ea01adcd","user":"owner","sessionId":"one","workspace":"WORKSPACE","transcript":"set target to a.txt","plan":{"root":{"onFailure":null,"kind":"call","index":0,"command":0,"server":"session","tool":"set_variable","arguments":{"name":{"kind":"constant","value":"target"},"value":{"kind":"constant","value":"a.txt"}},"retries":0,"backoffMs":500.0,"text":"set target to a.txt","group":"","targetKind":"file","lookup":false},"onFailure":"rollback"},"createdAt":1798215720.7631874,"startContext":{"workingDirectory":".","variables":{}},"context":{"workingDirectory":".","variables":{"target":"a.txt"}},"status":"completed","consent":{"assessed":false,"mediumsNeedApproval":false,"grants":{},"pending":null},"failure":null,"durationMs":248.47769737243652,"chargedMs":248.44670295715332,"stoppedAt":1798215721.022645,"skipped":[],"interrupted":false,"undoing":null,"undoneAt":null,"redoable":false,"redone":[],"redoOf":null,"redoes":[],"speech":"Set target to a.txt."}');
INSERT INTO "chains" VALUES(2,'570dced6eaa845a980940d9abaeea8cb','owner','one','completed',0,0,1.79821572107065653801e+09,NULL,'{"id":"570dced6eaa845a980940d9abaeea8cb","user":"owner","sessionId":"one","workspace":"WORKSPACE","transcript":"read a.txt","plan":{"root":{"onFailure":null,"kind":"call","index":0,"command":0,"server":"workspace","tool":"read_file","arguments":{"path":{"kind":"constant","value":"a.txt"}},"retries":0,"backoffMs":500.0,"text":"read a.txt","group":"","targetKind":"file","lookup":false},"onFailure":"rollback"},"createdAt":1798215721.0531607,"startContext":{"workingDirectory":".","variables":{"target":"a.txt"}},"context":{"workingDirectory":".","variables":{"target":"a.txt"}},"status":"completed","consent":{"assessed":false,"mediumsNeedApproval":false,"grants":{},"pending":null},"failure":null,"durationMs":11.561870574951172,"chargedMs":11.553287506103516,"stoppedAt":1798215721.0706565,"skipped":[],"interrupted":false,"undoing":null,"undoneAt":null,"redoable":false,"redone":[],"redoOf":null,"redoes":[],"speech":"a.txt says: A."}');
INSERT INTO "chains" VALUES(3,'624bcf7b6a2b47e5b4ca2acb0baab39e','owner','one','needs_confirmation',0,0,1.7982157210974767208e+09,NULL,'{"id":"624bcf7b6a2b47e5b4ca2acb0baab39e","user":"owner","sessionId":"one","workspace":"WORKSPACE","transcript":"delete a.txt","plan":{"root":{"onFailure":null,"kind":"call","index":0,"command":0,"server":"workspace","tool":"delete_file","arguments":{"path":{"kind":"constant","value":"a.txt"}},"retries":0,"backoffMs":500.0,"text":"delete a.txt","group":"","targetKind":"file","lookup":false},"onFailure":"rollback"},"createdAt":1798215721.0872512,"startContext":{"workingDirectory":".","variables":{"target":"a.txt"}},"context":{"workingDirectory":".","variables":{"target":"a.txt"}},"status":"needs_confirmation","consent":{"assessed":true,"mediumsNeedApproval":false,"grants":{},"pending":{"id":"a55f2a625f273a04","mode":"once","phrase":"confirm","askedAt":1798215721.097426,"expiresAt":1798215841.0974267,"calls":[{"index":0,"command":0,"server":"workspace","tool":"delete_file","arguments":{"path":"a.txt"},"risk":"high","resolved":true,"conditional":false,"tries":1,"targets":["a.txt"],"version":"a50178b394855feee798aaa82f5a7eced3d487407d72ee4fc1a4308ae957f6f3"}],"later":[],"stale":false}},"failure":null,"durationMs":2.4499893188476562,"chargedMs":2.4449825286865234,"stoppedAt":1798215721.0974767,"skipped":[],"interrupted":false,"undoing":null,"undoneAt":null,"redoable":false,"redone":[],"redoOf":null,"redoes":[],"speech":"This will delete a.txt. Say \"confirm\" to go ahead."}');
CREATE TABLE idempotency_keys (
	user VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	request_digest VARCHAR NOT NULL, 
	answer TEXT, 
	created_at FLOAT NOT NULL, 
	PRIMARY KEY (user, "key")
);
CREATE TABLE sessions (
	user VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (user, id)
);
INSERT INTO "sessions" VALUES('owner','one','{"id":"one","user":"owner","workspace":"WORKSPACE","context":{"workingDirectory":".","variables":{"target":"a.txt"}},"memory":{"things":[{"paths":["a.txt"],"kind":"file","many":false,"role":"","rival":null,"age":0}]},"question":null,"questionExpiresAt":0.0,"questionPolicy":null,"heardOf":[],"waitingChain":"624bcf7b6a2b47e5b4ca2acb0baab39e","waitingFocus":{"memory":{"things":[{"paths":["a.txt"],"kind":"file","many":false,"role":"","rival":null,"age":0}]},"foundBy":{}}}');
CREATE TABLE steps (
	chain_id VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	position INTEGER NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (chain_id, "key"), 
	FOREIGN KEY(chain_id) REFERENCES chains (id) ON DELETE CASCADE
);
INSERT INTO "steps" VALUES('f7f448952f4b403a82b48319ea01adcd','0',0,'{"key":"0","index":0,"position":0,"server":"session","tool":"set_variable","arguments":{"name":"target","value":"a.txt"},"status":"completed","output":{"name":"target","value":"a.txt"},"error":null,"durationMs":1.207590103149414,"attempts":1,"passedOver":false,"irreversible":false,"undo":null,"undoStatus":null,"undoNote":null}');
INSERT INTO "steps" VALUES('570dced6eaa845a980940d9abaeea8cb','0',0,'{"key":"0","index":0,"position":0,"server":"workspace","tool":"read_file","arguments":{"path":"a.txt"},"status":"completed","output":{"path":"a.txt","content":"A"},"error":null,"durationMs":5.127191543579102,"attempts":1,"passedOver":false,"irreversible":false,"undo":null,"undoStatus":null,"undoNote":null}');
CREATE INDEX chains_by_session ON chains (user, session_id, number);
CREATE INDEX chains_by_status ON chains (status);
CREATE INDEX ix_idempotency_keys_created_at ON idempotency_keys (created_at);
COMMIT;
