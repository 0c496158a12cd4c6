// Serves a copy of one app from Vite's development server, and prints its URL: node serve.js APP FOLDER
import {cpSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {createServer} from 'vite';

const [app, root] = process.argv.slice(2);
const svelte = async () => {
  const {compile} = await import('svelte/compiler');
  const transform = (code, id) => (id.endsWith('.svelte') ? compile(code, {filename: id, rootDir: root, dev: true}).js : null);
  return {name: 'svelte', transform};
};
const APPS = {
  react: [async () => (await import('@vitejs/plugin-react')).default(), ['react', 'react-dom/client']],
  vue: [async () => (await import('@vitejs/plugin-vue')).default(), ['vue']],
  svelte: [svelte, ['svelte', 'svelte/internal/client', 'svelte/internal/disclose-version', 'svelte/internal/flags/legacy']],
  angular: [() => [], ['@angular/compiler', '@angular/core', '@angular/platform-browser', 'zone.js']],
};

cpSync(join(import.meta.dirname, app), join(root, 'src'), {recursive: true});
symlinkSync(join(import.meta.dirname, 'node_modules'), join(root, 'node_modules'));
writeFileSync(join(root, 'package.json'), '{}');
writeFileSync(join(root, 'index.html'), `<!doctype html><link rel=icon href=data:,><div id=app></div><script type=module src=/src/main.${app === 'react' ? 'jsx' : 'js'}></script>`);
// Renders /rendered on the server. With ?own, it answers an error itself, as Vite's templates do.
const rendering = {
  name: 'rendering',
  configureServer: vite => void vite.middlewares.use('/rendered', (request, response, next) => {
    const fail = error => (request.url.includes('own') ? response.writeHead(500).end(error.stack) : next(error));
    vite.ssrLoadModule('/src/server.js').then(({page}) => response.end(page), fail);
  }),
};
const [plugin, include] = APPS[app];
const server = await createServer({
  root,
  logLevel: 'silent',
  cacheDir: join(root, 'cache/node_modules/.vite'),
  plugins: [await plugin(), rendering],
  optimizeDeps: {include, noDiscovery: true},
  server: {host: '127.0.0.1', port: 20_000 + (process.pid % 20_000)},
});
await server.listen();
console.log(server.resolvedUrls.local[0]);
// The test's end closes this pipe.
process.stdin.on('end', () => process.exit()).resume();
