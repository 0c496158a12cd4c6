// Prints a production build of the app in flows/: node bundle.js react|vue
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import {build} from 'vite';

const input = {react: 'flows/react.jsx', vue: 'flows/vue.js'}[process.argv[2]];
const {output} = await build({configFile: false, logLevel: 'silent', plugins: [react(), vue()], build: {write: false, rollupOptions: {input}}});
process.stdout.write(output[0].code);
