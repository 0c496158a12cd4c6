import express from 'express';
import {api} from './routes.js';

const port = Number(process.env.PORT ?? 3000);
const app = express();

app.use(express.static('public'));
app.use(express.json());
app.use('/api', api);

app.listen(port, '127.0.0.1', () => console.log(`Shop is at http://127.0.0.1:${port}`));
