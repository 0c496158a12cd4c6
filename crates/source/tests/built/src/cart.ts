export interface Item {
  price: number;
  quantity: number;
}

export class Cart {
  items: Item[] = [];

  _recount(): number {
    console.log('in method', this.items.length);
    return this.items.length;
  }
}

export function totalOf(items: Item[], discount: number): number {
  let total = 0;
  for (const item of items) {
    total += item.price * item.quantity;
  }
  console.log('in declaration', total, discount);
  return total > 100 ? total - discount : total;
}

export const checkout = async (cart: Cart) => {
  try {
    console.log('in arrow', await fetch('/pay'));
  } catch {
    setTimeout(() => console.log('in callback', cart.items), 1500);
  }
};
