import {
  EventService,
  NOT_FOUND,
  type Environment,
  type Request,
  type Started,
} from '../../common/event-service';
import { rounded } from '../../common/money';
import type { Movement, OpenedAccount, Transfer } from './lib/events';

export function start(env: Environment): Promise<Started> {
  const service = new EventService('accounts', __dirname, env);
  const accounts = new Map<string, { balance: number; isClosed: boolean }>();

  service.serve('openAccount', ({ body }: Request<{ title: string; initialBalance: number }>) => {
    const accountId = `account-${accounts.size + 1}`;
    const balance = rounded(body.initialBalance);
    accounts.set(accountId, { balance, isClosed: false });
    const data: OpenedAccount = { accountId, title: body.title, balance };
    return {
      status: 201,
      body: { accountId },
      event: { type: 'AccountOpened', correlationId: accountId, data },
    };
  });

  service.serve('deleteAccount', ({ params: { id: accountId } }) => {
    const account = accounts.get(accountId);
    if (!account || account.isClosed) return NOT_FOUND;
    account.isClosed = true;
    return { status: 204, event: { type: 'AccountDeleted', correlationId: accountId, data: { accountId } } };
  });

  service.on<Transfer>('MoneyTransferCreated', ({ data: { fromAccountId, amount } }) => {
    const account = accounts.get(fromAccountId);
    const data: Movement = { accountId: fromAccountId, amount };
    if (!account || account.isClosed || account.balance < amount) return { type: 'AccountDebitFailed', data };
    account.balance = rounded(account.balance - amount);
    return { type: 'AccountDebited', data };
  });

  service.on<Transfer>('DebitRecorded', ({ data: { toAccountId, amount } }) => {
    const account = accounts.get(toAccountId);
    const data: Movement = { accountId: toAccountId, amount };
    if (!account || account.isClosed) return { type: 'AccountCreditFailed', data };
    account.balance = rounded(account.balance + amount);
    return { type: 'AccountCredited', data };
  });

  service.on<Transfer>('FailedCreditRecorded', ({ data: { fromAccountId, amount } }) => {
    const account = accounts.get(fromAccountId);
    if (!account) return undefined;
    account.balance = rounded(account.balance + amount);
    return { type: 'AccountRefunded', data: { accountId: fromAccountId, amount } satisfies Movement };
  });

  return service.start(accounts);
}
