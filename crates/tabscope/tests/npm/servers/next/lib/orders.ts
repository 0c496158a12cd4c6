import {db} from './db';

interface Order {
  id: number;
  customer: string;
}

export function listOrders() {
  const orders = db.prepare('SELECT id, customer FROM orders ORDER BY id').all() as Order[];
  return orders.map(order => {
    const lines = db.prepare('SELECT product FROM order_lines WHERE order_id = ?').all(order.id) as {product: string}[];
    return {...order, products: lines.map(line => line.product)};
  });
}
