const totals = await (await fetch('/totals')).json();

function sumUp() {
  for (const end = performance.now() + 300; performance.now() < end; );
  return totals.length;
}

export default function Report() {
  return <h1>The revenue of the last year, from {sumUp()} customers</h1>;
}
