-- New orders with any customer, and any order of a new customer.
SELECT o.id, o.amount, c.name, c.since FROM orders o JOIN customers_all c ON o.customer_id = c.id
UNION
SELECT o.id, o.amount, c.name, c.since FROM orders_all o JOIN customers c ON o.customer_id = c.id
