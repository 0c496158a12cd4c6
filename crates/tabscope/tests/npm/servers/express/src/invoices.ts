import {pool} from './db.js';
import {formatMoney} from './money.js';
import {taxOn} from './tax.js';

interface Order {
  customer: string;
  country: string;
  net: number;
}

const ORDER = `SELECT customer, country, CAST(SUM(cents) AS INTEGER) AS net
  FROM orders JOIN order_lines ON order_id = id WHERE id = $1 GROUP BY id`;

export async function buildInvoice(id: number) {
  const order: Order = (await pool.query(ORDER, [id])).rows[0];
  const tax = taxOn(order.net, order.country);
  return {id, customer: order.customer, gross: formatMoney(order.net + tax)};
}
