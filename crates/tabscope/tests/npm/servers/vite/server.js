import {readFile} from 'node:fs/promises';
import {createServer} from 'node:http';
import express from 'express';
import {createServer as createViteServer} from 'vite';

const port = Number(process.env.PORT ?? 3000);
const app = express();
const server = createServer(app);
const vite = await createViteServer({appType: 'custom', server: {middlewareMode: true, hmr: {server}}});

app.use(vite.middlewares);

app.use(async (request, response, next) => {
  try {
    const {respond} = await vite.ssrLoadModule('/src/entry-server.ts');
    const answer = await respond(request.method, request.path);
    if (!answer) return next();
    if ('json' in answer) return response.json(answer.json);
    const template = await vite.transformIndexHtml(request.originalUrl, await readFile('index.html', 'utf8'));
    response.type('html').send(template.replace('<!--app-html-->', () => answer.html));
  } catch (error) {
    vite.ssrFixStacktrace(error);
    next(error);
  }
});

server.listen(port, '127.0.0.1', () => console.log(`Shop is at http://127.0.0.1:${port}`));
