import { assertRole, Choreography, type RoleUnderTest } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { BUYER, DESCRIPTOR } from '../market';

/** What any supermarket must do, whoever wrote it. */
class SupermarketRoleTests {
  async quotesAPriceForMilk({ client }: RoleUnderTest): Promise<void> {
    expect(await client.request('searchForProduct', 'milk')).toMatchItem({
      name: 'milk',
      price: expect.any(Number),
    });
  }

  async refusesAnUnknownProduct({ client }: RoleUnderTest): Promise<void> {
    const reply = await client.exchange('searchForProduct', 'moon dust');

    expect(reply).toMatchItem({ name: 'UnknownProduct' });
  }
}

let market: Choreography;
beforeAll(async () => {
  market = await Choreography.load(DESCRIPTOR);
});

test.each(['north', 'east'])('%s plays the supermarket role', async (name) => {
  await expect(market.service(name)).toPlayRole(market.role('supermarket'), {
    choreography: market,
    tests: SupermarketRoleTests,
    generate: { operations: ['searchForProduct'] },
    protocol: {
      requests: {
        searchForProduct: { name: 'milk' },
        purchase: { items: [{ name: 'milk', quantity: 1 }], ...BUYER },
      },
    },
  });
});

test('the customer plays its role, whatever the supermarkets answer', async () => {
  await assertRole(market.role('customer'), market.service('customer'), {
    choreography: market,
    protocol: {
      requests: {
        getPriceOfProductList: { products: ['tea'] },
        'customer.purchase': { listId: Buffer.from('["tea"]').toString('base64url') },
      },
      replies: { getList: (run) => ({ endpoints: [run.url('north')] }), searchForProduct: { stock: 9 } },
    },
  });
});
