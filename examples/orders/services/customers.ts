import { EventService, type Environment, type Request, type Started } from '../../common/event-service';
import { rounded } from '../../common/money';

export function start(env: Environment): Promise<Started> {
  const service = new EventService('customers', __dirname, env);
  const customers = new Map<string, { creditLimit: number; reserved: number }>();

  service.serve('createCustomer', ({ body }: Request<{ name: string; creditLimit: number }>) => {
    const customerId = `customer-${customers.size + 1}`;
    customers.set(customerId, { creditLimit: body.creditLimit, reserved: 0 });
    return { status: 201, body: { customerId } };
  });

  service.on<{ customerId: string; total: number }>('ReserveCredit', ({ data: { customerId, total } }) => {
    const customer = customers.get(customerId);
    if (!customer || rounded(customer.creditLimit - customer.reserved) < total) {
      return { type: 'CreditReservationFailed' };
    }
    customer.reserved += total;
    return { type: 'CreditReserved' };
  });

  return service.start(customers);
}
