-- name: CountOrders :one
SELECT count(*) FROM orders;

-- name: Totals :one
SELECT count(coupon) AS coupons, sum(id) AS ids, max(user_id) AS last_user, coalesce(sum(total), 0) AS total FROM orders;

-- name: UserSpend :many
SELECT u.id, u.email, o.total, (SELECT count(*) FROM orders WHERE user_id = u.id) AS orders,
       (SELECT max(placed_at) FROM orders WHERE user_id = u.id) AS latest
FROM users u LEFT JOIN orders o ON o.user_id = u.id AND o.total > 15 ORDER BY u.id, o.id;

-- name: Emails :many
SELECT email, o.total FROM users u LEFT JOIN orders o ON o.user_id = u.id WHERE email LIKE '%@%' AND o.total > 15 ORDER BY 2;

-- name: Search :many
SELECT id FROM orders
WHERE (:coupon IS NULL OR coupon = :coupon) AND user_id NOT IN (:banned) AND placed_at >= :since
ORDER BY id LIMIT :count OFFSET :skip;

-- name: OfUsers :many Order
SELECT * FROM orders WHERE user_id IN (:ids) ORDER BY id;

-- name: ByID :one Spend
SELECT total, user_id FROM orders WHERE id >= $1 AND id <= $2;

-- name: SpendPerUser :many Spend
SELECT user_id, sum(total) AS total FROM orders GROUP BY ALL HAVING sum(id) > :least ORDER BY 1;

-- name: Cast :one
SELECT :small::SMALLINT + 1::SMALLINT AS next, now() > :since::TIMESTAMPTZ AS past;

-- name: Big :many
SELECT id FROM big_orders;

-- name: Everywhere :many
WITH ids AS (SELECT user_id FROM orders UNION ALL SELECT user_id FROM archive)
SELECT user_id, count(*) AS n FROM ids GROUP BY user_id ORDER BY user_id;

-- name: FromRefs :one
SELECT sum(total) FROM order_refs;

-- name: FromFeed :iter
SELECT id FROM order_feed;

-- name: FeedPairs :one
SELECT count(*) FROM order_feed a JOIN order_feed b ON a.id = b.id + 1;

-- name: Joined :one
SELECT count(*) FROM order_cache o JOIN users u ON u.id = o.user_id WHERE name <> '';

-- name: Labelled :iter
SELECT id, 'order ' || id AS label FROM orders WHERE explode(id) OR id < 0;

-- name: Numbered :iter
SELECT id, 'order ' || id AS label FROM orders;

-- name: Guarded :many
SELECT CASE WHEN total <> 0 THEN invert(total) END AS a, shout(coupon) AS b, or_none(coupon) AS c
FROM orders JOIN users u ON u.id = user_id WHERE invert(u.id - 9) <> 0 ORDER BY orders.id;

-- name: Inverted :many
SELECT invert(total) FROM orders;

-- name: NetGroups :many
SELECT net(total), count(*) FROM orders GROUP BY net(total) ORDER BY 1;

-- name: Kept :one
SELECT count(*) FROM orders WHERE keep(id, 'order ' || id);

-- name: Paid :many
SELECT author, twice(amount) AS amount FROM payments WHERE amount > :least;

-- name: RoundTrip :many Everything
SELECT * FROM everything ORDER BY i8;

-- name: RoundTripCached :many Everything
SELECT * FROM everything_cached;

-- name: Spelled :one
SELECT concat_ws('|', u64, key, price, debt, day, clock, wait, at, tags::VARCHAR, grid::VARCHAR, scores, home) FROM everything WHERE b;

-- name: Matching :one
SELECT count(*) FROM everything
WHERE b = :b AND u64 = :u64 AND raw = :raw AND key = :key AND price = :price AND day = :day AND wait = :wait AND home = :home AND tags = :tags;

-- name: Overflowing :one
SELECT sum(i64) FROM everything;

-- name: Nested :one
SELECT home.city, tags[1] AS first, words(s) AS words, within(home, true) AS inside, {n: i8, at: p_at} AS made,
       [i16, 7] AS pair, max(f32) OVER () AS heat, scores
FROM everything WHERE b;

-- name: Baskets :many
SELECT user_id, list(id ORDER BY id) AS ids, list(coupon ORDER BY id) AS coupons FROM orders GROUP BY user_id ORDER BY user_id;

-- name: Holed :many Basket
SELECT user_id, [id, NULL] AS ids FROM orders;

-- name: Priced :many
SELECT name, price, year FROM prices JOIN users ON name = sku ORDER BY year, name;

-- name: CountSkus :one
SELECT count(sku) FROM prices;

-- name: AllPrices :iter PricesRow
SELECT * FROM prices;

-- name: Events :many
SELECT * FROM events;

-- name: Labels :many
SELECT label FROM labels WHERE user_id = :user;

-- name: Sorted :many
SELECT id FROM orders ORDER BY total, id;
