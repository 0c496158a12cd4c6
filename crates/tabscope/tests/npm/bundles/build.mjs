// Makes a minified production bundle with a source map, or one of evaluated modules with theirs:
// node build.mjs vite|webpack|webpack-eval OUT
import path from 'node:path';

const [bundler, out] = process.argv.slice(2);
if (bundler === 'vite') {
  const {build} = await import('vite');
  const output = {entryFileNames: 'app.js', sourcemapPathTransform: source => source.replace(/.*\/(src|node_modules)\//, '../$1/')};
  await build({logLevel: 'error', build: {outDir: out, sourcemap: true, rollupOptions: {input: 'src/main.js', output}}});
} else {
  const {default: webpack} = await import('webpack');
  const kind = bundler === 'webpack' ? {mode: 'production', devtool: 'source-map'} : {mode: 'development', devtool: 'eval-source-map'};
  const config = {...kind, entry: './src/main.js', output: {path: path.resolve(out), filename: 'app.js'}};
  await new Promise((done, fail) => webpack(config, (error, stats) => (error || stats.hasErrors() ? fail(error ?? stats.toString()) : done())));
}
