import { runJest } from '../../support/run-jest';
import { marketWith, SEEDED_FAULTS } from '../../support/seeded-faults';

const SUPERMARKET = '2-one-role/supermarket';

test.each([
  [
    'ships an unpaid order',
    '3-together/model',
    'a declined payment',
    /supermarket sent a message that the model does not allow/,
  ],
  ['trusts a price sent by the caller', SUPERMARKET, 'its own price', /supermarket -> bank[^]*received 0.01/],
  [
    'sells more than is in stock under concurrent purchases',
    SUPERMARKET,
    'two buyers',
    /from: "supermarket"[^]*OutOfStock/,
  ],
  [
    'never registers',
    SUPERMARKET,
    'it registers',
    /No message matched { from: "supermarket", to: "registry"/,
  ],
  ['picks the dearest offer', '2-one-role/customer', 'lowest price', /customer -> shopper[^]*received 2.5/],
  [
    'books the delivery twice',
    SUPERMARKET,
    'one delivery',
    /supermarket -> shipper[^]*supermarket -> shipper/,
  ],
] as const)(
  "the example's tests catch a service that %s, and name it",
  async (name, file, title, wording) => {
    using market = marketWith(SEEDED_FAULTS[name]);

    const outcomes = await runJest(market.folder, '--runInBand', `tests/${file}`);

    const failed = outcomes.filter(({ status }) => status === 'failed');
    const caught = failed.find((outcome) => outcome.title.includes(title));
    // The timeline names every role, so it does not count.
    expect(caught?.failure.split('Timeline:')[0]).toMatch(wording);
    expect(failed.length).toBeLessThan(outcomes.length);
  },
);
