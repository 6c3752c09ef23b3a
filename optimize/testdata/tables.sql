CREATE TABLE t AS FROM (VALUES
  (1, 1, 10, '1'), (2, 1, 20, '2'), (3, 2, NULL, 'x'), (4, NULL, 30, NULL), (5, 3, 0, 'y'), (6, 7, 10, '6')) v(k, a, b, s);
CREATE TABLE u AS FROM (VALUES
  (1, 1, 10), (2, 1, 15), (3, 2, 20), (4, 2, 20), (5, NULL, 30), (6, 3, NULL), (7, 9, 0)) v(k, a, c);
CREATE TABLE v AS FROM (VALUES (1, 10), (2, 20), (2, NULL), (NULL, 5)) v(a, d);

CREATE TABLE days AS SELECT i AS day, DATE '2020-01-01' + i::INTEGER AS date, 2020 + i // 365 AS year FROM range(1460) r(i);
CREATE TABLE shops AS SELECT i AS shop, 'shop ' || i AS name, i % 5 AS region FROM range(20) r(i);
CREATE TABLE items AS SELECT i AS item, 'item ' || i AS title, 'brand ' || i % 40 AS brand FROM range(400) r(i);
CREATE TABLE sales AS
  SELECT i // 50 AS ticket, i % 730 AS day, i * 7 % 20 AS shop, i * 13 % 397 AS item, i % 101 AS amount FROM range(20000) r(i);
