import { EventService, NOT_FOUND, type Environment, type Started } from '../../common/event-service';
import { rounded } from '../../common/money';
import type { Movement, OpenedAccount, Transfer } from './lib/events';

type State = 'CREATED' | 'DEBITED' | 'COMPLETED' | 'FAILED' | 'REFUNDED';

export function start(env: Environment): Promise<Started> {
  const service = new EventService('view', __dirname, env);
  const accounts = new Map<string, OpenedAccount>();
  const transfers = new Map<string, Transfer & { transferId: string; state: State }>();

  function move({ accountId, amount }: Movement, sign: 1 | -1): void {
    const account = accounts.get(accountId);
    if (account) accounts.set(accountId, { ...account, balance: rounded(account.balance + sign * amount) });
  }

  function advance(transferId: string, state: State): void {
    const transfer = transfers.get(transferId);
    if (transfer) transfer.state = state;
  }

  service.on<OpenedAccount>('AccountOpened', ({ data }) => void accounts.set(data.accountId, data));
  service.on<{ accountId: string }>('AccountDeleted', ({ data }) => void accounts.delete(data.accountId));
  service.on<Movement>('AccountDebited', ({ data }) => move(data, -1));
  service.on<Movement>('AccountCredited', ({ data }) => move(data, 1));
  service.on<Movement>('AccountRefunded', ({ data, correlationId }) => {
    move(data, 1);
    advance(correlationId, 'REFUNDED');
  });
  service.on<Transfer>('MoneyTransferCreated', ({ data, correlationId: transferId }) => {
    transfers.set(transferId, { transferId, ...data, state: 'CREATED' });
  });
  service.on('DebitRecorded', ({ correlationId }) => advance(correlationId, 'DEBITED'));
  service.on('FailedDebitRecorded', ({ correlationId }) => advance(correlationId, 'FAILED'));
  service.on('CreditRecorded', ({ correlationId }) => advance(correlationId, 'COMPLETED'));

  service.serve('getAccount', ({ params: { id } }) =>
    accounts.has(id) ? { status: 200, body: accounts.get(id) } : NOT_FOUND,
  );

  service.serve('getHistory', ({ params: { id } }) => {
    if (!accounts.has(id)) return NOT_FOUND;
    const body = [...transfers.values()].filter((one) => one.fromAccountId === id || one.toAccountId === id);
    return { status: 200, body };
  });

  return service.start(accounts, transfers);
}
