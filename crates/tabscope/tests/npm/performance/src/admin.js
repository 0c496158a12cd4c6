export function showAdmin() {
  const rules = ['Refunds need a reason', 'Exports are kept for a week', 'An order is locked once it has been sent'];
  document.title = rules.map((rule, index) => `${index + 1}. ${rule.toUpperCase()}`).join(' and then ');
}
