-- name: TopCustomers :many
SELECT c.id, c.name, sum(net(total)) AS spent, max(coupon) AS coupon
FROM orders JOIN customers c ON c.id = customer_id
WHERE total >= :min_total
GROUP BY c.id, c.name
ORDER BY spent DESC
LIMIT 10;
