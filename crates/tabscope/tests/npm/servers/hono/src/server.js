import {serve} from '@hono/node-server';
import {serveStatic} from '@hono/node-server/serve-static';
import {Hono} from 'hono';
import {api} from './routes.js';

const app = new Hono();

app.route('/api', api);
app.use('/*', serveStatic({root: './public'}));

serve({fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000)}, ({port}) => {
  console.log(`Shop is at http://127.0.0.1:${port}`);
});
