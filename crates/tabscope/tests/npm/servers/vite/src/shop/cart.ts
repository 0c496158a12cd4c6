import {db} from './db';
import {formatMoney} from './money';
import {grossOf, type Item} from './pricing';

const ITEMS = 'SELECT name, cents, quantity FROM cart_items JOIN products ON id = product_id ORDER BY id';

export function loadCart() {
  const rows = db.prepare(ITEMS).all() as Item[];
  const items = rows.map(row => ({name: row.name, quantity: row.quantity, price: formatMoney(row.cents)}));
  return {items, total: formatMoney(grossOf(rows, 'DE'))};
}
