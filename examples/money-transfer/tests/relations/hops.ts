import { conservedAcross, type Message, type Trace } from 'choreo-rehearsal';
import type { Envelope } from '../../../common/event-service';
import { rounded } from '../../../common/money';
import { assertSame, bodyOf, carried, eventOf, ofEachTrace, type Hop } from '../../../common/tests/carried';
import type { Movement, OpenedAccount, Transfer } from '../../services/lib/events';

const whole = (operation: string | RegExp): Hop => [
  { operation },
  (event) => [eventOf(event).correlationId, eventOf(event).data],
];

/** What an event of the transfers service asks of one side's account. */
const asked = (operation: string, side: keyof Transfer): Hop => [
  { operation },
  (event) => {
    const { correlationId, data } = eventOf<Transfer>(event);
    return [correlationId, { accountId: data[side], amount: data.amount }];
  },
];

const idOnly = (operation: string): Hop => [{ operation }, (event) => eventOf(event).correlationId];

/** The state that the view must show after each event. */
const STATES: Record<string, string> = {
  FailedDebitRecorded: 'FAILED',
  CreditRecorded: 'COMPLETED',
  AccountRefunded: 'REFUNDED',
};

/** Each reply of the view says what the events before it said. */
function viewFollowsEvents(trace: Trace): void {
  for (const reply of trace.filter({ from: 'view', status: 200 })) {
    const id = reply.answers?.path.id;
    const events = <Data>(operation: string | RegExp): Envelope<Data>[] =>
      trace
        .filter({ kind: 'event', operation })
        .messages.filter((event) => event.id < reply.id)
        .map(eventOf<Data>);
    const total = (operation: string | RegExp): number =>
      events<Movement>(operation).reduce(
        (sum, { data }) => sum + (data.accountId === id ? data.amount : 0),
        0,
      );
    if (reply.operation === 'getAccount') {
      const opened = events<OpenedAccount>('AccountOpened').find(({ data }) => data.accountId === id)?.data;
      const balance =
        (opened?.balance ?? NaN) + total(/^Account(Credited|Refunded)$/) - total('AccountDebited');
      assertSame(bodyOf(reply), { ...opened, balance: rounded(balance) });
      continue;
    }
    const history = events<Transfer>('MoneyTransferCreated')
      .filter(({ data }) => data.fromAccountId === id || data.toAccountId === id)
      .map(({ correlationId, data }) => {
        const last = events(/./).findLast((event) => event.correlationId === correlationId);
        return { transferId: correlationId, ...data, state: STATES[last?.type ?? ''] };
      });
    assertSame(bodyOf(reply), history);
  }
}

function opening(reply: Message): unknown {
  const { title, initialBalance: balance } = bodyOf(reply.answers);
  return { accountId: bodyOf(reply).accountId, title, balance };
}

/** What must hold between the messages of any execution. None of it knows whether a transfer should succeed. */
export const HOPS = [
  conservedAcross([
    { of: { operation: 'AccountDebited' }, at: 'data.amount' },
    { of: { operation: /^Account(Credited|Refunded)$/ }, at: 'data.amount' },
  ]),
  carried(
    [{ operation: 'openAccount', status: 201 }, opening],
    [{ operation: 'AccountOpened' }, (event) => eventOf(event).data],
  ),
  carried(
    [{ operation: 'deleteAccount', status: 204 }, ({ answers }) => answers?.path.id],
    [{ operation: 'AccountDeleted' }, (event) => eventOf(event).data.accountId],
  ),
  carried(
    [
      { operation: 'createTransfer', status: 202 },
      (reply) => [bodyOf(reply).transferId, bodyOf(reply.answers)],
    ],
    whole('MoneyTransferCreated'),
    whole(/DebitRecorded$/),
  ),
  carried(asked('MoneyTransferCreated', 'fromAccountId'), whole(/^AccountDebit/)),
  carried(idOnly('AccountDebited'), idOnly('DebitRecorded')),
  carried(asked('DebitRecorded', 'toAccountId'), whole(/^AccountCredit/)),
  carried(whole('DebitRecorded'), whole(/CreditRecorded$/)),
  carried(idOnly('AccountCredited'), idOnly('CreditRecorded')),
  carried(asked('FailedCreditRecorded', 'fromAccountId'), whole('AccountRefunded')),
  ofEachTrace(viewFollowsEvents),
];
