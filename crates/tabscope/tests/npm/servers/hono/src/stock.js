import {db} from './db.js';

export function checkStock() {
  const products = db.prepare('SELECT name, stock FROM products ORDER BY id').all();
  console.log(`Checked the stock of ${products.length} products`);
  for (const product of products.filter(product => product.stock < 5)) {
    console.warn(`Only ${product.stock} left of ${product.name}`);
  }
  return products;
}

export async function summarize() {
  const response = await fetch(`http://127.0.0.1:${process.env.PORT ?? 3000}/api/stock`);
  const products = await response.json();
  return {units: products.reduce((sum, product) => sum + product.stock, 0)};
}
