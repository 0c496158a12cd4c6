// Serves packed npm packages on loopback as a registry would, so that `npx -y tabscope` can be tried unpublished.
// usage: node packaging/registry.mjs PACKAGE.tgz...    Prints its URL.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';

const packages = process.argv
  .slice(2)
  .map(file => ({
    file,
    manifest: JSON.parse(execFileSync('tar', ['-xzOf', file, 'package/package.json'], {encoding: 'utf8'})),
  }));

const server = http.createServer((request, response) => {
  const [, name, archive] = (request.url ?? '').split('/');
  const found = packages.find(({manifest}) => manifest.name === name);
  if (!found) {
    response.writeHead(404).end();
  } else if (archive) {
    fs.createReadStream(found.file).pipe(response);
  } else {
    const {version} = found.manifest;
    const release = {...found.manifest, dist: {tarball: `http://${request.headers.host}/${name}/package.tgz`}};
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify({name, 'dist-tags': {latest: version}, versions: {[version]: release}}));
  }
});
server.listen(0, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
});
