// Serves a one-module app from a development server, and prints its URL: node serve.js SERVER FOLDER
import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';

const [name, root] = process.argv.slice(2);
const [host, port] = ['127.0.0.1', 20_000 + (process.pid % 20_000)];
const accept = name === 'vite' ? 'import.meta.hot.accept()' : name === 'parcel' ? 'module.hot.accept()' : 'import.meta.webpackHot.accept()';
const page = script => `<!doctype html><link rel=icon href=data:,><button></button>${script}`;
const write = (path, text) => writeFileSync(join(root, path), text);

mkdirSync(join(root, 'src'), {recursive: true});
symlinkSync(join(import.meta.dirname, 'node_modules'), join(root, 'node_modules'));
write('package.json', '{}');
write('package-lock.json', '{}');
write('src/label.js', `const label = 'First';\ndocument.querySelector('button').textContent = label;\n${accept};\n`);
write('src/main.js', `import './label.js';\n`);
process.chdir(root);

const SERVERS = {
  async vite() {
    write('index.html', page('<script type=module src=/src/main.js></script>'));
    const {createServer} = await import('vite');
    const server = await createServer({root, logLevel: 'silent', experimental: {bundledDev: true}, server: {host, port, strictPort: true}});
    await server.listen();
  },
  async rspack() {
    write('index.html', page(''));
    const [{rspack}, {RspackDevServer}] = await Promise.all([import('@rspack/core'), import('@rspack/dev-server')]);
    const plugins = [new rspack.HtmlRspackPlugin({template: 'index.html'})];
    const compiler = rspack({mode: 'development', context: root, entry: './src/main.js', plugins, stats: 'none', infrastructureLogging: {level: 'none'}});
    await new RspackDevServer({host, port}, compiler).start();
  },
  async rsbuild() {
    write('index.html', page(''));
    const {createRsbuild} = await import('@rsbuild/core');
    const config = {logLevel: 'silent', source: {entry: {index: './src/main.js'}}, html: {template: './index.html'}, server: {host, port, strictPort: true}};
    await (await createRsbuild({cwd: root, config})).startDevServer();
  },
  // The overrides of package.json hold @lezer/lr back, as Parcel fails with its later versions.
  async parcel() {
    write('index.html', page('<script type=module src=./src/main.js></script>'));
    const {Parcel} = await import('@parcel/core');
    const options = {entries: 'index.html', defaultConfig: '@parcel/config-default', shouldDisableCache: true, shouldAutoInstall: false};
    const event = await new Promise(built => new Parcel({...options, serveOptions: {host, port}, hmrOptions: {host, port}}).watch((error, event) => built(error ?? event)));
    if (event.type !== 'buildSuccess') throw new Error(JSON.stringify(event.diagnostics ?? String(event)));
  },
};
await SERVERS[name]();
console.log(`http://${host}:${port}/`);
// The test's end closes this pipe.
process.stdin.on('end', () => process.exit()).resume();
