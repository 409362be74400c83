import path from 'node:path';
import { MockResponse, type GrpcClient, type RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';

const PARCEL = { postcode: '05508', grams: 1200 };

const run = useChoreography(path.join(__dirname, '..', 'parcels.yaml'));
const tracking = () => run.client<GrpcClient>('tracking');

async function book() {
  const reply = await run.client<RSClient>('desk').exchange('book', { body: PARCEL });
  await run.settled();
  return reply;
}

describe('with a price from the carrier', () => {
  beforeEach(() => {
    run.mock('rates').returnFor('Quote', new MockResponse().whenReceive(PARCEL).replyWith({ cents: 850 }));
  });

  test('a booking is one conversation over REST, gRPC and events', async () => {
    const { body, conversation } = await book();

    expect(body?.value).toEqual({ id: 'parcel-1', cents: 850 });
    expect(run).toHaveMessagesInOrder(
      { conversation, to: 'desk', operation: 'book' },
      { conversation, from: 'desk', to: 'rates', operation: 'Rates/Quote', body: PARCEL },
      { conversation, from: 'desk', to: 'tracking', operation: 'ParcelBooked' },
    );
    expect(run).toBeValid();
  });

  test('a parcel is followed until it is delivered', async () => {
    await book();
    const stages: unknown[] = [];
    const scans = ['ON_ITS_WAY', 'DELIVERED'];

    for await (const step of tracking().stream('Follow', { id: 'parcel-1' })) {
      stages.push(step.getChild('stage').getContent());
      const stage = scans.shift();
      if (stage) await tracking().request('Scan', { id: 'parcel-1', stage });
    }

    expect(stages).toEqual(['BOOKED', 'ON_ITS_WAY', 'DELIVERED']);
    expect(run).toHaveMessage({
      from: 'tracking',
      stream: { operation: 'Follow' },
      body: { stage: 'DELIVERED' },
    });
  });

  test('the desk asks again if the carrier is unavailable', async () => {
    run.edge('desk', 'rates').on({ operation: 'Quote' }, { nth: 1 }).fail('UNAVAILABLE');

    expect(await book()).toMatchObject({ status: 201 });
    expect(run).toHaveMessagesInOrder(
      { from: 'rates', failed: true, body: { code: 'UNAVAILABLE' } },
      { from: 'rates', kind: 'response', body: { cents: 850 } },
    );
  });

  test('a parcel cannot be scanned if its event is lost', async () => {
    run.edge('desk', 'tracking').on({ kind: 'event', operation: 'ParcelBooked' }).drop();
    await book();

    const scan = tracking().request('Scan', { id: 'parcel-1', stage: 'ON_ITS_WAY' });

    await expect(scan).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});

test('a parcel that the carrier refuses is not booked', async () => {
  run
    .mock('rates')
    .returnFor('Quote', new MockResponse().replyWithFault({ code: 'OUT_OF_RANGE', reason: 'Too heavy.' }));

  const { status, body } = await book();

  expect([status, body?.value]).toEqual([422, { message: 'Too heavy.' }]);
  expect(run).not.toHaveMessage({ operation: 'ParcelBooked' });
});
