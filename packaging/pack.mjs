// Packs one npm package for each platform's binary, and the package `tabscope`, which depends on them.
// usage, from the repository's root: node packaging/pack.mjs FOLDER [PLATFORM=]BINARY...
import {execSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const [destination, ...binaries] = process.argv.slice(2);
const template = JSON.parse(fs.readFileSync('packaging/npm/package.json', 'utf8'));
const version = /^version = "(.+)"/m.exec(fs.readFileSync('Cargo.toml', 'utf8'))?.[1];

/**
 * @param {object} manifest
 * @param {Record<string, string>} programs Source files by their path in the package.
 * @param {string[]} documents
 */
function pack(manifest, programs, documents) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'tabscope-npm-'));
  try {
    fs.writeFileSync(path.join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
    for (const [name, source] of Object.entries(programs)) {
      fs.cpSync(source, path.join(stage, name));
      fs.chmodSync(path.join(stage, name), 0o755);
    }
    for (const name of ['LICENSE-MIT', 'LICENSE-APACHE', ...documents]) {
      fs.cpSync(name, path.join(stage, name));
    }
    // Through a shell, since npm is a script on Windows. No path is in the command, so none needs quoting.
    const archive = execSync('npm pack --silent', {cwd: stage, encoding: 'utf8'}).trim();
    fs.cpSync(path.join(stage, archive), path.join(destination, archive));
    console.log(path.resolve(destination, archive));
  } finally {
    fs.rmSync(stage, {recursive: true});
  }
}

fs.mkdirSync(destination, {recursive: true});
/** @type {Record<string, string | undefined>} */
const optionalDependencies = {};
for (const given of binaries) {
  const [, system = process.platform, cpu = process.arch, binary = given] = /^(\w+)-(\w+)=(.+)$/.exec(given) ?? [];
  const name = `tabscope-${system}-${cpu}`;
  const description = `The tabscope binary for ${system} on ${cpu}`;
  const manifest = {name, version, description, license: template.license, os: [system], cpu: [cpu]};
  pack({...manifest, preferUnplugged: true}, {[`bin/tabscope${system === 'win32' ? '.exe' : ''}`]: binary}, []);
  optionalDependencies[name] = version;
}
const launcher = {'tabscope.mjs': 'packaging/npm/tabscope.mjs'};
pack({...template, version, optionalDependencies}, launcher, ['README.md', 'SKILL.md']);
