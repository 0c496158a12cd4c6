import {loadCart} from '../../lib/cart';

export const dynamic = 'force-dynamic';

export default async function CartPage() {
  const cart = loadCart();
  return (
    <main>
      {cart.items.map(item => (
        <p key={item.name}>
          {item.quantity} × {item.name} at {item.price}
        </p>
      ))}
      <p>{cart.total}</p>
    </main>
  );
}
