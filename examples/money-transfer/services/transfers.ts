import { EventService, type Environment, type Request, type Started } from '../../common/event-service';
import { rounded } from '../../common/money';
import type { Transfer } from './lib/events';

export function start(env: Environment): Promise<Started> {
  const service = new EventService('transfers', __dirname, env);
  const transfers = new Map<string, Transfer>();

  service.serve('createTransfer', ({ body: { fromAccountId, toAccountId, amount } }: Request<Transfer>) => {
    const transferId = `transfer-${transfers.size + 1}`;
    const data = { fromAccountId, toAccountId, amount: rounded(amount) };
    transfers.set(transferId, data);
    const event = { type: 'MoneyTransferCreated', correlationId: transferId, data };
    return { status: 202, body: { transferId }, event };
  });

  function record(outcome: string, type: string): void {
    service.on(outcome, ({ correlationId }) => {
      const data = transfers.get(correlationId);
      return data && { type, data };
    });
  }
  record('AccountDebited', 'DebitRecorded');
  record('AccountDebitFailed', 'FailedDebitRecorded');
  record('AccountCredited', 'CreditRecorded');
  record('AccountCreditFailed', 'FailedCreditRecorded');

  return service.start(transfers);
}
