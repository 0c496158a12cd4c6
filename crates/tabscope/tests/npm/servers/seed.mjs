// Fills the PostgreSQL of DATABASE_URL, or else shop.db in the working directory.
import {readFileSync} from 'node:fs';

const sql = readFileSync(new URL('shop.sql', import.meta.url), 'utf8');
if (process.env.DATABASE_URL) {
  const {Client} = await import('pg');
  const client = new Client(process.env.DATABASE_URL);
  await client.connect();
  await client.query(sql);
  await client.end();
} else {
  const {default: Database} = await import('better-sqlite3');
  new Database('shop.db').exec(sql).close();
}
