import {db} from './db';
import {formatMoney} from './money';
import {taxOn} from './tax';

interface Order {
  customer: string;
  country: string;
  net: number;
}

const ORDER = `SELECT customer, country, CAST(SUM(cents) AS INTEGER) AS net
  FROM orders JOIN order_lines ON order_id = id WHERE id = ? GROUP BY id`;

export function buildInvoice(id: number) {
  const order = db.prepare(ORDER).get(id) as Order;
  const tax = taxOn(order.net, order.country);
  return {id, customer: order.customer, gross: formatMoney(order.net + tax)};
}
