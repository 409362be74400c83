import { useChoreography } from 'choreo-rehearsal/jest';
import { call } from '../../common/tests/call';
import { create, DESCRIPTOR, search } from './directory';

const CAFE = { name: 'Cafe', zipCodes: ['10001', '10002'], openingHours: [{ day: 1, open: 8, close: 12 }] };
const GRILL = {
  name: 'Grill',
  zipCodes: ['10002'],
  openingHours: [
    { day: 1, open: 18, close: 23 },
    { day: 2, open: 11, close: 14 },
  ],
};

const run = useChoreography(DESCRIPTOR);
let cafe: { id: string };

beforeEach(async () => {
  cafe = { id: await create(run, CAFE) };
  await create(run, GRILL);
});

async function namesFor(query: object): Promise<string[]> {
  return (await search(run, query)).map(({ name }) => name).sort();
}

test.each([
  [{}, ['Cafe', 'Grill']],
  [{ zip: '10001' }, ['Cafe']],
  [{ day: 2 }, ['Grill']],
  [{ hour: 11 }, ['Cafe', 'Grill']],
  [{ hour: 12 }, ['Grill']],
  [{ zip: '10002', day: 1, hour: 11 }, ['Cafe']],
])('a search for %j finds %j', async (query, names) => {
  expect(await namesFor(query)).toEqual(names);
});

test('the view follows an update and a deletion', async () => {
  await call(run, 'command', 'updateRestaurant', { path: cafe, body: { ...CAFE, zipCodes: ['10003'] } });
  expect([await namesFor({ zip: '10001' }), await namesFor({ zip: '10003' })]).toEqual([[], ['Cafe']]);

  await call(run, 'command', 'deleteRestaurant', { path: cafe });
  expect(await namesFor({})).toEqual(['Grill']);
});

test('an update that comes after the deletion does not bring a restaurant back', async () => {
  const update = run
    .broker()
    .on({ operation: 'RestaurantUpdated' })
    .reorder({ behind: { operation: 'RestaurantDeleted' }, within: 30_000 });
  const updating = call(run, 'command', 'updateRestaurant', { path: cafe, body: CAFE });
  await run.trace.waitFor({ operation: 'RestaurantUpdated' }, { timeout: 30_000 });
  await Promise.all([updating, call(run, 'command', 'deleteRestaurant', { path: cafe })]);

  expect(update.messages).toMatchObject([{ to: 'view' }]);
  expect(await namesFor({})).toEqual(['Grill']);
});
