import {pool} from './db.js';
import {formatMoney} from './money.js';
import {grossOf, type Item} from './pricing.js';

const ITEMS = 'SELECT name, cents, quantity FROM cart_items JOIN products ON id = product_id ORDER BY id';

export async function loadCart() {
  const rows: Item[] = (await pool.query(ITEMS)).rows;
  const items = rows.map(row => ({name: row.name, quantity: row.quantity, price: formatMoney(row.cents)}));
  return {items, total: formatMoney(grossOf(rows, 'DE'))};
}
