/* Measures how fast the machine runs scripts. */

/** Gives the milliseconds that a fixed piece of work takes when nothing interrupts it. Like an app's, it makes objects and strings and looks them up. */
export function timeFixedWork() {
  const work = () => {
    const rows = Array.from({length: 1500}, (_, id) => ({id, name: `row ${(id * 7919) % 1501}`, tags: [id, id + 1]}));
    const byName = new Map(
      JSON.parse(JSON.stringify(rows)).map((/** @type {{name: string}} */ row) => [row.name, row]),
    );
    return rows.sort((a, b) => (a.name < b.name ? -1 : 1)).filter(row => byName.has(row.name)).length;
  };
  const times = Array.from({length: 60}, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  // The other rounds were being compiled, collected garbage or waited for a processor.
  return times
    .sort((a, b) => a - b)
    .slice(0, 20)
    .reduce((sum, time) => sum + time);
}
