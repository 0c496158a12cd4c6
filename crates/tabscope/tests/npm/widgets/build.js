// Bundles one entry into the folder given: node build.js ENTRY OUT
import {buildSync} from 'esbuild';

const [entry, outdir] = process.argv.slice(2);
buildSync({entryPoints: [entry], outdir, bundle: true, jsx: 'automatic', define: {'process.env.NODE_ENV': '"production"'}});
