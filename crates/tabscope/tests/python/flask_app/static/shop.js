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
  async report() {
    const report = await load('/api/reports', {method: 'POST'});
    return [`Exported ${report.name}`];
  },
};

for (const [id, view] of Object.entries(views)) {
  document.getElementById(id).addEventListener('click', () => view().then(show, () => show(['Something went wrong'])));
}
