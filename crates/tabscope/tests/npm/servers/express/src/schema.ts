import {integer, pgTable, text} from 'drizzle-orm/pg-core';

export const orders = pgTable('orders', {
  id: integer('id').primaryKey(),
  customer: text('customer').notNull(),
  country: text('country').notNull(),
});

export const orderLines = pgTable('order_lines', {
  orderId: integer('order_id').notNull(),
  product: text('product').notNull(),
  cents: integer('cents').notNull(),
});
