import sumBy from 'lodash-es/sumBy.js';

export function lineTotal(item) {
  return item.quantity * item.price.amount;
}

export function computeTotal(cart) {
  const subtotal = sumBy(cart.items, lineTotal);
  window.subtotals.push(subtotal);
  return subtotal * cart.rate;
}

// A second use keeps the minifier from inlining the library.
window.sumBy = sumBy;
