import {pool} from './db.js';

interface Product {
  name: string;
  stock: number;
}

export async function checkStock() {
  const products: Product[] = (await pool.query('SELECT name, stock FROM products ORDER BY id')).rows;
  console.log(`Checked the stock of ${products.length} products`);
  for (const product of products.filter(product => product.stock < 5)) {
    console.warn(`Only ${product.stock} left of ${product.name}`);
  }
  return products;
}

export async function summarize() {
  const response = await fetch(`http://127.0.0.1:${process.env.PORT ?? 3000}/api/stock`);
  const products: Product[] = await response.json();
  return {units: products.reduce((sum, product) => sum + product.stock, 0)};
}
