import sumBy from 'lodash-es/sumBy.js';

export function lineTotal(item) {
  return item.quantity * item.price.amount;
}

export function computeTotal(cart) {
  const subtotal = sumBy(cart.items, lineTotal);
  window.subtotals.push(subtotal);
  return subtotal * cart.rate;
}
