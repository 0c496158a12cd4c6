import {Hono} from 'hono';
import {loadCart} from './cart.js';
import {buildInvoice} from './invoices.js';
import {listOrders} from './orders.js';
import {exportReport} from './reports.js';
import {estimateShipping} from './shipping.js';
import {checkStock, summarize} from './stock.js';

export const api = new Hono();

api.get('/invoices/:id', c => c.json(buildInvoice(Number(c.req.param('id')))));
api.get('/shipping', c => c.json({estimate: estimateShipping(c.req.query('country'))}));
api.get('/cart', c => c.json(loadCart()));
api.get('/orders', c => c.json(listOrders()));
api.post('/reports', async c => c.json(await exportReport('monthly')));
api.get('/stock', c => c.json(checkStock()));
api.get('/summary', async c => c.json(await summarize()));
