-- The columns are declared, so building needs no data.
CREATE TABLE orders (customer VARCHAR, placed DATE, total DECIMAL(12,2)) USING csv;

-- name: Revenue
SELECT customer, count(*) AS orders, sum(total) AS revenue
FROM orders
WHERE placed >= :since
GROUP BY customer
ORDER BY revenue DESC;
