import {db} from './db.js';

export function estimateShipping(country) {
  try {
    const carrier = db.prepare('SELECT name, zones FROM carriers LIMIT 1').get();
    const zone = carrier.zones.find(zone => zone.country === country);
    return zone ? `${zone.days} days with ${carrier.name}` : 'not offered';
  } catch {
    return 'unavailable';
  }
}
