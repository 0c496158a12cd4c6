const result = document.querySelector('#result');

async function load(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

function show(lines) {
  const paragraphs = lines.map(line => Object.assign(document.createElement('p'), {textContent: line}));
  result.replaceChildren(...paragraphs);
}

const views = {
  async invoice() {
    const invoice = await load('/api/invoices/7');
    return [`Invoice for ${invoice.customer}: ${invoice.gross}`];
  },
  async shipping() {
    const shipping = await load('/api/shipping?country=DE');
    return [`Shipping: ${shipping.estimate}`];
  },
  async total() {
    const cart = await load('/api/cart');
    return [...cart.items.map(item => `${item.quantity} × ${item.name} at ${item.price}`), cart.total];
  },
  async orders() {
    const orders = await load('/api/orders');
    return orders.map(order => `Order ${order.id} of ${order.customer}: ${order.products.join(', ')}`);
  },
  async report() {
    const report = await load('/api/reports', {method: 'POST'});
    return [`Exported ${report.name}`];
  },
};

for (const [id, view] of Object.entries(views)) {
  document.getElementById(id).addEventListener('click', () => view().then(show, () => show(['Something went wrong'])));
}
