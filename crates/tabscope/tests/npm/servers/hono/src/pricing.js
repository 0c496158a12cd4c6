import {taxOn} from './tax.js';

export function grossOf(items, country) {
  let net = 0;
  for (const item of items) {
    net += item.cents;
  }
  return net + taxOn(net, country);
}
