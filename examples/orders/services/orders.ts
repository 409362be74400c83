import {
  EventService,
  NOT_FOUND,
  type Environment,
  type Request,
  type Started,
} from '../../common/event-service';
import { rounded } from '../../common/money';

interface Order {
  readonly orderId: string;
  readonly customerId: string;
  readonly total: number;
  status: 'PENDING' | 'APPROVED' | 'REJECTED';
}

export function start(env: Environment): Promise<Started> {
  const service = new EventService('orders', __dirname, env);
  const orders = new Map<string, Order>();

  service.serve('createOrder', ({ body }: Request<{ customerId: string; total: number }>) => {
    const orderId = `order-${orders.size + 1}`;
    const data = { customerId: body.customerId, total: rounded(body.total) };
    orders.set(orderId, { orderId, ...data, status: 'PENDING' });
    return { status: 202, body: { orderId }, event: { type: 'ReserveCredit', correlationId: orderId, data } };
  });

  service.serve('getOrder', ({ params: { id } }) =>
    orders.has(id) ? { status: 200, body: orders.get(id) } : NOT_FOUND,
  );

  function decide(orderId: string, status: Order['status']): void {
    const order = orders.get(orderId);
    if (order?.status === 'PENDING') order.status = status;
  }
  service.on('CreditReserved', ({ correlationId }) => decide(correlationId, 'APPROVED'));
  service.on('CreditReservationFailed', ({ correlationId }) => decide(correlationId, 'REJECTED'));

  return service.start(orders);
}
