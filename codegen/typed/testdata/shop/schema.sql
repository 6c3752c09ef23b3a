CREATE TABLE prices (sku VARCHAR NOT NULL, price DECIMAL(9, 2)) USING csv PARTITIONED BY (year INTEGER) LOCATION 'data/prices';
CREATE TABLE events LOCATION 'data/events.jsonl';
CREATE TABLE labels (user_id BIGINT NOT NULL, label VARCHAR);
CREATE VIEW big_orders AS SELECT * FROM orders WHERE net(total) >= 10;
