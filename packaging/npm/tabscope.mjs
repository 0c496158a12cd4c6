#!/usr/bin/env node
// Runs the binary from the package that npm chose for this platform.
import {spawn} from 'node:child_process';
import {createRequire} from 'node:module';
import {constants} from 'node:os';

const platformPackage = `tabscope-${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function findBinary() {
  const file = process.platform === 'win32' ? 'tabscope.exe' : 'tabscope';
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage}/bin/${file}`);
  } catch {
    return fail(
      `The package ${platformPackage} is not installed. Install tabscope again without --omit=optional. ` +
        'If there is no such package for this platform, build tabscope with cargo.',
    );
  }
}

const binary = findBinary();
const child = spawn(binary, process.argv.slice(2), {stdio: 'inherit'});
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', error => fail(`Cannot run ${binary}: ${error.message}`));
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : (code ?? 1)));
