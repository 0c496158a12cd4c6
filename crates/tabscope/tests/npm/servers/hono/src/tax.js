const regions = {
  DE: {name: 'Germany', rate: 0.19},
  FR: {name: 'France', rate: 0.2},
};

export function taxOn(net, country) {
  const region = regions[country];
  return Math.round(net * region.rate);
}
