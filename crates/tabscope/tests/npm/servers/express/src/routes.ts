import {Router} from 'express';
import {loadCart} from './cart.js';
import {buildInvoice} from './invoices.js';
import {listOrders} from './orders.js';
import {exportReport} from './reports.js';
import {estimateShipping} from './shipping.js';
import {checkStock, summarize} from './stock.js';

export const api = Router();

api.get('/invoices/:id', async (request, response) => {
  response.json(await buildInvoice(Number(request.params.id)));
});

api.get('/shipping', async (request, response) => {
  response.json({estimate: await estimateShipping(String(request.query.country))});
});

api.get('/cart', async (_request, response) => {
  response.json(await loadCart());
});

api.get('/orders', async (_request, response) => {
  response.json(await listOrders());
});

api.post('/reports', async (_request, response) => {
  response.json(await exportReport('monthly'));
});

api.get('/stock', async (_request, response) => {
  response.json(await checkStock());
});

api.get('/summary', async (_request, response) => {
  response.json(await summarize());
});
