-- name: other :iter
SELECT result(func) FROM "select" JOIN "type" USING (func) WHERE func <> :yield;
