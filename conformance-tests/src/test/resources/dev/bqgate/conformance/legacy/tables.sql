CREATE TABLE d.people (id INT64, name STRING, age INT64, score FLOAT64, member BOOL, joined TIMESTAMP, `end` INT64);
INSERT INTO d.people VALUES
  (1, 'Ann', 30, 2.7, TRUE, TIMESTAMP '2024-01-31 23:00:00', 5),
  (2, 'bob', 0, -2.7, FALSE, TIMESTAMP '2024-02-01 01:00:00.25', 6),
  (3, '5"x', NULL, NULL, NULL, NULL, 7);

CREATE TABLE d.pets (id INT64, owner INT64, kind STRING);
INSERT INTO d.pets VALUES (10, 1, 'cat'), (11, 1, 'dog'), (12, NULL, 'cat'), (13, 9, 'cat');

CREATE TABLE d.word (word STRING, n INT64);
INSERT INTO d.word VALUES ('a', 1), ('b', 2), ('b', 3), ('c', 4), ('c', 10);

CREATE TABLE d.reversed (n FLOAT64, word STRING, extra BOOL);
INSERT INTO d.reversed VALUES (0.5, 'z', TRUE);

CREATE TABLE d.typed (day DATE, price NUMERIC);
INSERT INTO d.typed VALUES (DATE '2024-03-01', NUMERIC '2.50');

CREATE TABLE d.orders (
  id INT64,
  total INT64,
  customer STRUCT<name STRING, city STRING>,
  tags ARRAY<STRING>,
  items ARRAY<STRUCT<id INT64, sku STRING, qty INT64, sizes ARRAY<INT64>>>
);
INSERT INTO d.orders VALUES
  (1, 100, ('Ann', 'Oslo'), ['red', 'new'], [(71, 'a', 1, [1, 2]), (72, 'b', 3, [3])]),
  (2, 20, ('Bob', 'Rome'), ['red'], [(73, 'a', 2, ARRAY<INT64>[]), (74, 'c', NULL, [4, 5, 6])]),
  (3, 3, ('Cy', 'Oslo'), [], []);

CREATE TABLE d.old_orders (id INT64, customer STRUCT<name STRING>, items ARRAY<STRUCT<sku STRING>>);
INSERT INTO d.old_orders VALUES (9, STRUCT('Di'), [STRUCT('x'), STRUCT('y')]);

CREATE TABLE d.ev_20240229 (n INT64);
INSERT INTO d.ev_20240229 VALUES (1);
CREATE TABLE d.ev_20240301 (n INT64);
INSERT INTO d.ev_20240301 VALUES (10);
CREATE TABLE d.ev_20240302 (n INT64);
INSERT INTO d.ev_20240302 VALUES (100);
CREATE TABLE d.ev_20240302_old (n INT64);
INSERT INTO d.ev_20240302_old VALUES (1000);
CREATE TABLE d.ev_20240303 (n INT64);
INSERT INTO d.ev_20240303 VALUES (10000);
CREATE TABLE d.ev_20240305 (n INT64);
INSERT INTO d.ev_20240305 VALUES (100000);

CREATE TABLE d.log_20240301 (n INT64);
INSERT INTO d.log_20240301 VALUES (1);
CREATE TABLE d.log_summary (note STRING);

CREATE TABLE d.daily (day DATE, n INT64) PARTITION BY day;
INSERT INTO d.daily VALUES (DATE '2024-03-01', 1), (DATE '2024-03-02', 2);

CREATE TABLE d.ranged (k INT64) PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(0, 100, 10));
INSERT INTO d.ranged VALUES (29), (30), (39), (40);
