interface Region {
  name: string;
  rate: number;
}

const regions: Record<string, Region> = {
  DE: {name: 'Germany', rate: 0.19},
  FR: {name: 'France', rate: 0.2},
};

export function taxOn(net: number, country: string): number {
  const region = regions[country];
  return Math.round(net * region.rate);
}
