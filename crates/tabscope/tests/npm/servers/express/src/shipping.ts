import {pool} from './db.js';

interface Carrier {
  name: string;
  zones: {country: string; days: number}[];
}

export async function estimateShipping(country: string): Promise<string> {
  try {
    const carrier: Carrier = (await pool.query('SELECT name, zones FROM carriers LIMIT 1')).rows[0];
    const zone = carrier.zones.find(zone => zone.country === country);
    return zone ? `${zone.days} days with ${carrier.name}` : 'not offered';
  } catch {
    return 'unavailable';
  }
}
