import {listOrders} from '../../lib/orders';

export const dynamic = 'force-dynamic';

export default async function OrdersPage() {
  return (
    <main>
      {listOrders().map(order => (
        <p key={order.id}>
          Order {order.id} of {order.customer}: {order.products.join(', ')}
        </p>
      ))}
    </main>
  );
}
