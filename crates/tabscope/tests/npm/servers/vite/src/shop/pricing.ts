import {taxOn} from './tax';

export interface Item {
  name: string;
  cents: number;
  quantity: number;
}

export function grossOf(items: Item[], country: string): number {
  let net = 0;
  for (const item of items) {
    net += item.cents;
  }
  return net + taxOn(net, country);
}
