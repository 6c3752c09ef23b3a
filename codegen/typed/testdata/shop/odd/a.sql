-- name: Case :many
SELECT func, "full name", "full_name", größe AS "2", 名前, result(func) AS "*/ `", func AS func
FROM (SELECT *, 'x
// +build "' AS full_name FROM "type") WHERE func > :ctx AND größe > :time AND 名前 <> :err;

-- name: func :one
SELECT count(*) FROM "select" WHERE func = :len;

-- name: 合計 :one
SELECT sum(größe) AS fn FROM "type" WHERE 名前 LIKE :opts;
