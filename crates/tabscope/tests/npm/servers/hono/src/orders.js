import {db} from './db.js';

export function listOrders() {
  const orders = db.prepare('SELECT id, customer FROM orders ORDER BY id').all();
  return orders.map(order => {
    const lines = db.prepare('SELECT product FROM order_lines WHERE order_id = ?').all(order.id);
    return {...order, products: lines.map(line => line.product)};
  });
}
