// Compiles src/ into out/, which the tests read. It needs the packages that it imports, and vue.
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import vue from '@vitejs/plugin-vue';
import * as esbuild from 'esbuild';
import {compile} from 'svelte/compiler';
import {minify} from 'terser';
import {build, transformWithOxc} from 'vite';

mkdirSync('out', {recursive: true});
function save(name, code, map) {
  writeFileSync(`out/${name}.txt`, code);
  writeFileSync(`out/${name}.map`, typeof map === 'string' ? map : JSON.stringify(map));
}

async function byEsbuild(options) {
  const all = {entryPoints: ['src/main.ts'], outdir: 'out', bundle: true, sourcemap: true, write: false, ...options};
  const [map, code] = (await esbuild.build(all)).outputFiles;
  return [code.text, map.text];
}

async function byVite(input, isMinified) {
  const options = {write: false, sourcemap: true, minify: isMinified, outDir: 'out', assetsDir: ''};
  const rollupOptions = {input, external: ['vue'], preserveEntrySignatures: 'strict'};
  const [chunk] = (await build({logLevel: 'error', plugins: [vue()], build: {...options, rollupOptions}})).output;
  return [chunk.code, chunk.map];
}

const [plain, plainMap] = await byEsbuild({});
save('esbuild', plain, plainMap);
save('esbuild-minified', ...(await byEsbuild({minify: true})));
save('esbuild-no-content', ...(await byEsbuild({minify: true, sourcesContent: false})));
const terser = await minify(plain, {sourceMap: {content: plainMap, includeSources: true}});
save('terser', terser.code, terser.map);
save('vite-minified', ...(await byVite('src/main.ts', true)));
save('vue', ...(await byVite('src/Counter.vue', false)));
const {js} = compile(readFileSync('src/Counter.svelte', 'utf8'), {filename: 'src/Counter.svelte'});
save('svelte', js.code, js.map);
const refreshed = await transformWithOxc(readFileSync('src/Shop.jsx', 'utf8'), 'src/Shop.jsx', {jsx: {refresh: true}, sourcemap: true});
save('fast-refresh', refreshed.code, refreshed.map);
