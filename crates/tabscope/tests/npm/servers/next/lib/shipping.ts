import {db} from './db';

interface Carrier {
  name: string;
  zones: {country: string; days: number}[];
}

export function estimateShipping(country: string): string {
  try {
    const carrier = db.prepare('SELECT name, zones FROM carriers LIMIT 1').get() as Carrier;
    const zone = carrier.zones.find(zone => zone.country === country);
    return zone ? `${zone.days} days with ${carrier.name}` : 'not offered';
  } catch {
    return 'unavailable';
  }
}
