import {loadCart} from './shop/cart';
import {buildInvoice} from './shop/invoices';
import {listOrders} from './shop/orders';
import {exportReport} from './shop/reports';
import {estimateShipping} from './shop/shipping';

function paragraph(text: string): string {
  return `<p>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</p>`;
}

export function invoicePage(id: number): string {
  const invoice = buildInvoice(id);
  return paragraph(`Invoice for ${invoice.customer}: ${invoice.gross}`);
}

export function shippingPage(): string {
  return paragraph(`Shipping: ${estimateShipping('DE')}`);
}

export function cartPage(): string {
  const cart = loadCart();
  const items = cart.items.map(item => paragraph(`${item.quantity} × ${item.name} at ${item.price}`));
  return items.join('') + paragraph(cart.total);
}

export function ordersPage(): string {
  return listOrders()
    .map(order => paragraph(`Order ${order.id} of ${order.customer}: ${order.products.join(', ')}`))
    .join('');
}

export async function reportPage(): Promise<string> {
  const report = await exportReport('monthly');
  return paragraph(`Exported ${report.name}`);
}
