/* Tells the runner of the process's variables, among them those of a `.env` file, so that replies mask its secrets. */

import {queue} from './reports.js';

/** @type {Map<string, string>} */
const toldVariables = new Map();

export function reportEnvironment() {
  queue(() => {
    const changed = Object.entries(process.env).filter(([name, value]) => toldVariables.get(name) !== value);
    for (const [name, value = ''] of changed) toldVariables.set(name, value);
    return changed.length ? [{environment: changed}] : [];
  });
}
