// Bundles the apps in `src/` with source maps: node build.mjs production|development OUT
import {writeFileSync} from 'node:fs';
import {basename, join} from 'node:path';
import {build} from 'esbuild';

const [mode, outdir] = process.argv.slice(2);
const options = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  format: 'esm',
  jsx: 'automatic',
  jsxDev: mode === 'development',
  minify: mode === 'production',
  sourcemap: true,
  define: {'process.env.NODE_ENV': JSON.stringify(mode), __VUE_OPTIONS_API__: 'true', __VUE_PROD_DEVTOOLS__: 'false', __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false'},
  // The maps name their sources as if the bundles were in a folder of the project.
  outdir: 'dist',
  write: false,
};
const builds = [build({...options, entryPoints: ['src/orders.jsx'], splitting: true}), build({...options, entryPoints: ['src/list.js', 'src/sorter.js', 'src/worker.js']})];
for (const {outputFiles} of await Promise.all(builds)) {
  for (const {path, contents} of outputFiles ?? []) writeFileSync(join(outdir, basename(path)), contents);
}
