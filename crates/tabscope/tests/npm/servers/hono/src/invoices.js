import {db} from './db.js';
import {formatMoney} from './money.js';
import {taxOn} from './tax.js';

const ORDER = `SELECT customer, country, CAST(SUM(cents) AS INTEGER) AS net
  FROM orders JOIN order_lines ON order_id = id WHERE id = ? GROUP BY id`;

export function buildInvoice(id) {
  const order = db.prepare(ORDER).get(id);
  const tax = taxOn(order.net, order.country);
  return {id, customer: order.customer, gross: formatMoney(order.net + tax)};
}
