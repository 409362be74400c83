import { DeclaredFault } from './lib/declared-fault';
import { serve } from './lib/soap-server';

const addresses = new Map<string, string>();

serve('shipper', {
  setDeliveryData({ order }: { order: { orderId: string; address: string } }) {
    addresses.set(order.orderId, order.address);
    return { status: 'booked' };
  },

  getDeliveryData({ orderId }: { orderId: string }) {
    const address = addresses.get(orderId);
    if (address === undefined)
      throw new DeclaredFault('UnknownOrder', { orderId }, `There is no order ${orderId}.`);
    return { orderId, address, status: 'booked' };
  },
});
