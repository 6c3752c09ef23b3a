-- name: Filter :many
SELECT id, total FROM orders WHERE total >= :least AND quantity < 5;

-- name: ByCustomer :many
SELECT customer_id, count(*) AS orders, sum(total) AS total FROM orders GROUP BY customer_id;

-- name: ByProduct :many
SELECT product, count(*) AS orders, sum(total) AS total FROM orders GROUP BY product;

-- name: ByRegion :many
SELECT region, sum(total) AS total FROM orders JOIN customers c ON c.id = customer_id GROUP BY region;

-- name: Refunded :one
SELECT count(*) AS refunds, coalesce(sum(total - amount), 0) AS kept FROM refunds JOIN orders ON id = order_id;
