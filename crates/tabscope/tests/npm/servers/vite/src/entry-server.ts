import {cartPage, invoicePage, ordersPage, reportPage, shippingPage} from './pages';
import {checkStock, summarize} from './shop/stock';

type Answer = {html: string} | {json: unknown};

export async function respond(method: string, path: string): Promise<Answer | undefined> {
  const invoice = path.match(/^\/invoices\/(\d+)$/);
  if (invoice) return {html: invoicePage(Number(invoice[1]))};
  switch (`${method} ${path}`) {
    case 'GET /':
      return {html: ''};
    case 'GET /shipping':
      return {html: shippingPage()};
    case 'GET /cart':
      return {html: cartPage()};
    case 'GET /orders':
      return {html: ordersPage()};
    case 'POST /reports':
      return {html: await reportPage()};
    case 'GET /api/stock':
      return {json: checkStock()};
    case 'GET /api/summary':
      return {json: await summarize()};
  }
}
