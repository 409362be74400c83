import { RSMock, Trace, type MessagePattern } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { startTestBroker } from '../../support/test-broker';
import { binary, send, structured } from '../rest/cloud-event-rig';
import {
  ATTRIBUTES,
  brokerFor,
  envelopeOf,
  inBase64,
  objectOf,
  scratchFile,
  sendTo,
  WHOLE,
} from './small-document';

const PAID = { ...ATTRIBUTES, data: { total: 5 } };
const ADVICE = 'Leave "data" out';
const OF_ENVELOPES: MessagePattern[] = [
  { body: { data: { total: 5 } } },
  { body: { type: PAID.type } },
  { body: (event: { type?: string }) => event.type === PAID.type },
];

describe.each(OF_ENVELOPES)('a negation of %j', (pattern) => {
  test('is refused at a broker, and in its file', async () => {
    await using broker = await startTestBroker();
    await sendTo(broker, PAID);
    const file = scratchFile('jsonl');
    await broker.trace.save(file);

    for (const trace of [broker.trace, await Trace.load(file)])
      expect(() => expect(trace).not.toHaveMessage(pattern)).toThrow(ADVICE);
    expect(() => expect(broker).toHaveMessage(pattern, { atMost: 1 })).toThrow(ADVICE);
    expect(() => broker.trace.filter(pattern)).toThrow(ADVICE);
  });

  test.each([structured, binary])('is refused over HTTP (%p)', async (write) => {
    await using inbox = await new RSMock('inbox').start();
    await send(inbox.url, write(PAID.type, PAID.data));

    expect(() => expect(inbox).not.toHaveMessage(pattern)).toThrow(ADVICE);
    expect(() => expect(inbox).not.toHaveMessage({ answers: pattern })).toThrow(ADVICE);
  });
});

test('a negation that neither the data nor the envelope breaks holds', async () => {
  await using broker = await startTestBroker();
  await sendTo(broker, PAID);
  await sendTo(broker, [PAID]);

  expect(broker).not.toHaveMessage({ body: { total: 6 } });
  expect(broker).not.toHaveMessage({ operation: 'com.shop.refunded' });
  expect(broker).not.toHaveMessage({ operation: PAID.type, body: (data: { total?: number }) => !data.total });
});

test.each([
  ['a batch', [PAID], 'A CloudEvent in these bodies matches'],
  ['a batch in base64', [inBase64('{"total":5}')], 'A CloudEvent in these bodies matches'],
  ['an envelope with no source', { ...PAID, source: undefined }, 'A CloudEvent in these bodies matches'],
  ['an envelope whose id is a number', { ...PAID, id: 7 }, 'but 1 did'],
  ['JSON in data_base64', inBase64('{"total":5}', 'application/json'), 'but 1 did'],
])('%s shows no absence of its event', async (_, payload, reason) => {
  await using broker = await startTestBroker();
  await using inbox = await new RSMock('inbox').start();
  await sendTo(broker, payload);
  await send(inbox.url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(payload),
  });

  for (const subject of [broker, inbox]) {
    expect(() => expect(subject).not.toHaveMessage({ operation: PAID.type })).toThrow(reason);
    expect(() => expect(subject).not.toHaveMessage({ body: { total: 5 } })).toThrow(reason);
  }
});

test('a slip for a type is refused where a contract names the event', async () => {
  const total = objectOf({ total: WHOLE });
  await using broker = await brokerFor({
    Refunded: envelopeOf('com.shop.refunded', total),
    Paid: { payload: total },
  });
  await sendTo(broker, PAID);

  expect(() => expect(broker).not.toHaveMessage({ operation: 'com.shop.payd' })).toThrow('"com.shop.paid"?');
  expect(() => expect(broker).not.toHaveMessage({ operation: 'com.shop.refundd' })).toThrow(
    '"com.shop.refunded"?',
  );
});

describe('on a channel with a parameter', () => {
  const start = () =>
    brokerFor(
      { Placed: { payload: objectOf({ status: { enum: ['open', 'failed'] } }) } },
      { address: 'orders/{region}/placed', parameters: { region: {} } },
    );

  test('a template matches, whatever it calls the parameter', async () => {
    await using broker = await start();
    expect(broker).not.toHaveMessage({ operation: 'orders/{id}/placed' });
    await sendTo(broker, { status: 'failed' }, 'orders/eu/placed');

    expect(broker).toHaveMessage({ operation: 'orders/{id}/placed', path: { id: 'eu' } });
    expect(broker).not.toHaveMessage({ operation: 'orders/{id}/placed', path: { id: 'us' } });
  });

  test.each([{ url: 'orders/eu/placed' }, { operation: 'orders/{id}/placed' }, { operation: 'Placed' }])(
    'the body is checked beside %j',
    async (head) => {
      await using broker = await start();

      expect(broker).not.toHaveMessage({ ...head, body: { status: 'failed' } });
      expect(() => expect(broker).not.toHaveMessage({ ...head, body: { status: 'FAILED' } })).toThrow(
        'expected one of',
      );
    },
  );
});
