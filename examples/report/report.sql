-- A sales report over ten million orders, which the script makes up as it goes.

CREATE VIEW regions AS
SELECT * FROM (VALUES (0, 'north'), (1, 'east'), (2, 'south'), (3, 'west')) AS t(id, region);

CREATE VIEW orders AS
SELECT i * i % 13 % 4 AS region_id,
       DATE '2026-01-01' + CAST(i % 365 AS INTEGER) AS placed,
       (500 + i * 7919 % 20000) * 0.01 AS total
FROM range(10000000) AS t(i);

-- name: Revenue :many
SELECT region, quarter(placed) AS quarter, count(*) AS orders, sum(total) AS revenue
FROM orders JOIN regions ON region_id = id
WHERE total >= 20
GROUP BY ALL
ORDER BY region, quarter;
