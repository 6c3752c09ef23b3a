-- What TPC-H and TPC-DS leave out: doubles, text and date functions, lists, windows, graphs.
-- DuckDB makes the tables, with $SF as the scale factor.
CREATE MACRO draw(i, salt, n) AS (hash(i * 131 + salt) % n::UBIGINT)::BIGINT;

CREATE TABLE sales AS
SELECT i AS id, 'shop ' || draw(i, 1, 100) AS shop, 'brand ' || draw(i, 2, 100) AS brand, 'item ' || draw(i, 3, 40000) AS item,
       draw(i, 4, 100)::INTEGER AS aisle, draw(i, 5, 100)::INTEGER AS shelf, draw(i, 6, 40000)::INTEGER AS buyer,
       (1 + draw(i, 7, 5))::INTEGER AS units, draw(i, 9, 100000000) / 1e6 AS weight, (draw(i, 10, 1000000) / 100)::DECIMAL(12, 2) AS price,
       TIMESTAMP '2024-01-01' + to_seconds(draw(i, 11, 60000000)) AS sold, DATE '2020-01-01' + draw(i, 12, 2000)::INTEGER AS made
FROM range((4000000 * $SF)::BIGINT) t(i);

CREATE TABLE notes AS
SELECT i AS id, md5(i::VARCHAR) AS digest, md5(draw(i, 8, 1000000)::VARCHAR) AS cites, draw(i, 7, 1000000) AS parent, draw(i, 6, 1000000)::VARCHAR AS figure,
       'The ' || ['quick', 'Lazy', 'brown', 'Über'][1 + draw(i, 1, 4)] || ' fox ' || draw(i, 2, 100000) || ' jumps over '
           || substr(md5((i * 7)::VARCHAR), 1, 10 + draw(i, 3, 20)::INTEGER) AS body,
       '{"user":{"id":' || draw(i, 4, 5000) || ',"name":"n' || draw(i, 5, 300) || '"},"ok":true}' AS meta,
       [draw(i, 13, 50), draw(i, 14, 50), draw(i, 15, 50)] AS tags, {'x': draw(i, 16, 1000), 'label': 'p' || draw(i, 17, 20)} AS place
FROM range((1000000 * $SF)::BIGINT) t(i);

CREATE TABLE bands AS SELECT i AS band, i * 0.5 AS lo, i * 0.5 + 0.5 AS hi FROM range(200) t(i);
CREATE TABLE edges AS SELECT draw(i, 1, 50000) AS s, draw(i, 2, 50000) AS t FROM range(500000) t(i);

-- name: few_groups
SELECT shop, sum(units) FROM sales GROUP BY shop
-- name: averages
SELECT aisle, avg(units), avg(price), avg(weight) FROM sales GROUP BY aisle
-- name: text_groups
SELECT item, sum(units) AS s, avg(weight) FROM sales GROUP BY item ORDER BY s DESC, item LIMIT 10
-- name: unique_groups
SELECT count(*), sum(s) FROM (SELECT shop, brand, item, aisle, shelf, buyer, sum(weight) AS s FROM sales GROUP BY ALL)
-- name: medians
SELECT sum(m), sum(s) FROM (SELECT aisle, shelf, median(weight) AS m, stddev(weight) AS s FROM sales GROUP BY ALL)
-- name: correlation
SELECT sum(c) FROM (SELECT brand, aisle, pow(corr(units, shelf), 2) AS c FROM sales GROUP BY ALL)
-- name: distinct_counts
SELECT aisle, count(DISTINCT buyer), count(DISTINCT shop), sum(units) FROM sales GROUP BY 1 ORDER BY 1
-- name: distinct_texts
SELECT count(DISTINCT body) FROM notes
-- name: text_extremes
SELECT min(item), max(item), min(shop) FROM sales
-- name: modes
SELECT sum(m) FROM (SELECT aisle, mode(least(units, 4)) AS m FROM sales GROUP BY 1)
-- name: lists
SELECT sum(len(l)) FROM (SELECT buyer, list(units) AS l FROM sales GROUP BY 1)
-- name: column_comparison
SELECT count(*), sum(weight) FROM sales WHERE aisle < shelf AND units * 9 > shelf
-- name: double_sums
SELECT avg(weight), sum(weight * units) FROM sales
-- name: long_list
SELECT count(*), sum(price) FROM sales WHERE buyer IN (1, 5, 17, 18, 19, 77, 999, 4000, 12000, 30001, 39999) OR aisle IN (3, 4)
-- name: disjunction
SELECT count(*) FROM sales WHERE shop = 'shop 7' OR brand = 'brand 9' OR weight < 1
-- name: cases
SELECT sum(CASE WHEN shop = 'shop 7' THEN price WHEN brand IN ('brand 1', 'brand 50') THEN price * 2 ELSE 0 END), sum(CASE WHEN units > 3 THEN weight ELSE 0 END) FROM sales
-- name: mathematics
SELECT sum(sqrt(weight) * ln(units + 1)), sum(round(weight, 2)), max(abs(weight - 50)), sum(floor(weight / 7)) FROM sales
-- name: wide_decimals
SELECT sum(price * price * units), sum(round(price * 1.075, 2)), avg(price / units) FROM sales
-- name: months
SELECT date_trunc('month', sold) AS m, sum(price), count(*) FROM sales GROUP BY 1 ORDER BY 1
-- name: weeks
SELECT date_trunc('week', sold) AS w, date_trunc('quarter', made) AS q, count(*) AS n FROM sales GROUP BY ALL ORDER BY n DESC, w, q LIMIT 5
-- name: date_arithmetic
SELECT avg(date_diff('day', made, sold::DATE)), max(sold + INTERVAL 1 MONTH), min(made + INTERVAL 3 DAY) FROM sales
-- name: date_format
SELECT strftime(made, '%Y-%m') AS m, count(*) FROM sales GROUP BY 1 ORDER BY 1
-- name: date_parsing
SELECT max(strptime(sold::VARCHAR, '%Y-%m-%d %H:%M:%S')) FROM sales WHERE units = 1
-- name: labels
SELECT upper(shop) || '-' || substr(brand, 7, 1) AS k, count(*) AS n FROM sales GROUP BY 1 ORDER BY n DESC, k LIMIT 5
-- name: buckets
SELECT CASE WHEN weight < 10 THEN 'light' WHEN weight < 60 THEN 'medium' ELSE 'heavy' END AS k, count(*), sum(price) FROM sales GROUP BY 1 ORDER BY 1
-- name: letter_case
SELECT max(lower(body)), min(upper(digest)), sum(length(replace(body, 'o', '00'))) FROM notes WHERE body NOT ILIKE '%lazy%ab%'
-- name: text_casts
SELECT sum(figure::INTEGER), max(parent::VARCHAR) FROM notes
-- name: concatenation
SELECT max(concat(digest, ':', figure)), sum(length(trim(substr(body, 5, 12)))) FROM notes
-- name: regexp_match
SELECT count(*) FROM notes WHERE regexp_matches(body, 'fox [0-9]*77 jumps')
-- name: regexp_extract
SELECT regexp_extract(body, '^The (\w+) fox', 1) AS k, count(*) FROM notes GROUP BY 1 ORDER BY 1
-- name: regexp_replace
SELECT max(regexp_replace(body, '[0-9]+', '#', 'g')) FROM notes
-- name: json_extract
SELECT meta ->> '$.user.name' AS k, count(*) AS n FROM notes GROUP BY 1 ORDER BY n DESC, k LIMIT 5
-- name: words
SELECT w, count(*) AS n FROM (SELECT unnest(string_split(body, ' ')) AS w FROM notes) GROUP BY 1 ORDER BY n DESC, w LIMIT 5
-- name: nested_columns
SELECT place.label, sum(place.x), sum(tags[2]), count(*) FILTER (WHERE list_contains(tags, 7)) FROM notes GROUP BY 1 ORDER BY 1
-- name: unnested_tags
SELECT tag, count(*) FROM notes, unnest(tags) u(tag) GROUP BY 1 ORDER BY 1
-- name: lambdas
SELECT sum(list_sum(list_transform(tags, lambda x: x * 2))), max(list_sort(tags)) FROM notes
-- name: moving_average
SELECT sum(a) FROM (SELECT avg(weight) OVER (ORDER BY id ROWS 99 PRECEDING) AS a FROM sales)
-- name: running_sum
SELECT max(s) FROM (SELECT sum(price) OVER (PARTITION BY aisle ORDER BY sold, id) AS s FROM sales)
-- name: moving_maximum
SELECT sum(s) FROM (SELECT max(units) OVER (PARTITION BY buyer ORDER BY id ROWS 5 PRECEDING) AS s FROM sales)
-- name: share_of_total
SELECT sum(x) FROM (SELECT weight / sum(weight) OVER (PARTITION BY shop) AS x FROM sales)
-- name: latest_rows
SELECT sum(weight) FROM (SELECT DISTINCT ON (buyer) weight FROM sales ORDER BY buyer, sold DESC, id)
-- name: deep_page
SELECT id, weight FROM sales ORDER BY weight, id LIMIT 5 OFFSET 1000000
-- name: band_join
SELECT band, count(*) FROM sales JOIN bands ON weight >= lo AND weight < hi WHERE units = 1 GROUP BY 1 ORDER BY 1
-- name: text_join
SELECT count(*), sum(a.id - b.id) FROM notes a JOIN notes b ON a.cites = b.digest
-- name: outer_join
SELECT count(b.id), max(b.body) FROM notes a LEFT JOIN notes b ON a.parent * 2 = b.id
-- name: above_average
SELECT count(*) FROM sales a WHERE weight > (SELECT avg(weight) FROM sales b WHERE b.buyer = a.buyer)
-- name: not_in
SELECT count(*) FROM notes WHERE id NOT IN (SELECT parent FROM notes)
-- name: set_difference
SELECT count(*) FROM (SELECT buyer, aisle FROM sales WHERE units = 1 EXCEPT SELECT buyer, shelf FROM sales WHERE units = 2)
-- name: triangles
SELECT count(*) FROM edges a JOIN edges b ON a.t = b.s JOIN edges c ON b.t = c.s AND c.t = a.s
-- name: reachable
WITH RECURSIVE r(n) AS (SELECT 1::BIGINT UNION SELECT t FROM r JOIN edges ON s = n) SELECT count(*) FROM r
