-- The data of every app, in SQL that PostgreSQL and SQLite both take.
DROP TABLE IF EXISTS order_lines;
DROP TABLE IF EXISTS orders;
DROP TABLE IF EXISTS cart_items;
DROP TABLE IF EXISTS carriers;
DROP TABLE IF EXISTS products;

CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, cents INTEGER NOT NULL, stock INTEGER NOT NULL);
INSERT INTO products VALUES (1, 'Notebook', 650, 120), (2, 'Pencil', 125, 300), (3, 'Ink', 350, 2);

CREATE TABLE cart_items (product_id INTEGER NOT NULL, quantity INTEGER NOT NULL);
INSERT INTO cart_items VALUES (1, 2), (2, 3), (3, 1);

CREATE TABLE carriers (name TEXT PRIMARY KEY, zones TEXT NOT NULL);
INSERT INTO carriers VALUES ('Parcelway', '[{"country":"DE","days":2},{"country":"FR","days":4}]');

CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL, country TEXT NOT NULL);
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 50)
INSERT INTO orders SELECT n, 'Customer ' || n, CASE WHEN n = 7 THEN 'CH' ELSE 'DE' END FROM numbers;

CREATE TABLE order_lines (order_id INTEGER NOT NULL, product TEXT NOT NULL, cents INTEGER NOT NULL);
INSERT INTO order_lines SELECT orders.id, name, cents FROM orders, products WHERE products.id <= 1 + orders.id % 3;
