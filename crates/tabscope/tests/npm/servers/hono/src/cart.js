import {db} from './db.js';
import {formatMoney} from './money.js';
import {grossOf} from './pricing.js';

const ITEMS = 'SELECT name, cents, quantity FROM cart_items JOIN products ON id = product_id ORDER BY id';

export function loadCart() {
  const rows = db.prepare(ITEMS).all();
  const items = rows.map(row => ({name: row.name, quantity: row.quantity, price: formatMoney(row.cents)}));
  return {items, total: formatMoney(grossOf(rows, 'DE'))};
}
