import {
  addElement,
  additive,
  bind,
  conserved,
  conservedAcross,
  delayed,
  equality,
  increases,
  permute,
  relation,
  rule,
  sameMessages,
  split,
} from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import fc from 'choreo-rehearsal/fast-check';
import { buy, DESCRIPTOR, priceOf } from '../market';

// None of these tests knows a price.
const PRODUCTS = ['milk', 'bread', 'coffee', 'apples', 'cheese'];
const FEW = { runs: 3 };

const run = useChoreography(DESCRIPTOR);
const shopping = {
  source: fc.shuffledSubarray(PRODUCTS, { minLength: 2, maxLength: 3 }),
  observe: run,
  // The services reply only when their own calls are over, so there is no gap to wait out.
  settle: { quietFor: 0 },
};
const pricing = { ...shopping, run: (products: string[]) => priceOf(run, products) };
const buying = { ...shopping, run: (products: string[]) => buy(run, products) };

test.each([
  relation({
    name: 'one more product costs more',
    ...pricing,
    followUp: addElement('', PRODUCTS),
    expect: increases({ at: 'total', strictly: true }),
  }),
  relation({
    name: 'two lists cost what one does',
    ...pricing,
    followUps: split(),
    expect: additive({ at: 'total' }),
  }),
  relation({
    name: 'a slow supermarket changes no offer',
    ...pricing,
    disturb: delayed({ toService: 'north' }, 20),
    expect: equality(),
  }),
  relation({
    name: 'a list costs no less when a supermarket drops out',
    ...pricing,
    disturb: (on) =>
      on({ toService: 'north', operation: 'searchForProduct' }).fail('UnknownProduct', { name: 'any' }),
    expect: increases({ at: 'total' }),
  }),
  relation({
    name: 'the order of a list changes neither the bill nor what the services tell each other',
    ...buying,
    followUp: permute(),
    expect: [
      conserved({ at: 'total' }),
      // The stock falls with each purchase, and the mocked bank makes its replies up.
      sameMessages({
        except: [{ from: 'shopper' }, { from: 'bank', kind: 'response' }],
        ignore: 'stock',
        unordered: 'items',
      }),
    ],
  }),
  relation({
    name: 'the bank is asked for what was quoted, and the receipt says the same',
    ...buying,
    expect: conservedAcross(
      [
        { of: { kind: 'response', operation: 'getPriceOfProductList' }, at: 'offers.price' },
        { of: { to: 'bank' }, at: 'amount' },
        { of: { kind: 'response', from: 'customer', operation: 'purchase' }, at: 'total' },
      ],
      { per: 'execution' },
    ),
  }),
  relation({
    name: 'buying twice as much goes to the same supermarkets',
    ...buying,
    followUp: (products) => [...products, ...products],
    expect: rule({
      name: 'a supermarket of the first purchase is in the second',
      when: {
        points: {
          first: { execution: 'source', operation: 'purchase', to: 'supermarket', toService: bind('shop') },
        },
      },
      require: [
        { points: { again: { execution: 'followUp', operation: 'purchase', toService: bind('shop') } } },
      ],
    }),
  }),
])('$name', async (claim) => {
  await expect(claim).toHold(FEW);
});
