import {eq} from 'drizzle-orm';
import {db} from './db.js';
import {orderLines, orders} from './schema.js';

export async function listOrders() {
  const listed = [];
  for (const order of await db.select().from(orders).orderBy(orders.id)) {
    const lines = await db.select().from(orderLines).where(eq(orderLines.orderId, order.id));
    listed.push({id: order.id, customer: order.customer, products: lines.map(line => line.product)});
  }
  return listed;
}
