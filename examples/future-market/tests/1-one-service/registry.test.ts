import { useChoreography } from 'choreo-rehearsal/jest';
import { DESCRIPTOR } from '../market';

// Only the contract is needed to write these. Until the service exists, they fail and say so.
const run = useChoreography(DESCRIPTOR, { mock: ['customer', 'supermarket', 'shipper'] });

test('the registry lists a supermarket that was added', async () => {
  const registry = run.client('registry');

  expect(await registry.request('addSupermarket', 'http://127.0.0.1:4001/a')).toMatchItem({
    status: 'registered',
  });

  expect(await registry.request('getList')).toMatchItem({
    endpoints: expect.arrayContaining(['http://127.0.0.1:4001/a']),
  });
});

test('adding an address again changes nothing', async () => {
  const registry = run.client('registry');
  await registry.request('addSupermarket', 'http://127.0.0.1:4001/b');
  const before = await registry.request('getList');

  await registry.request('addSupermarket', 'http://127.0.0.1:4001/b');

  expect(await registry.request('getList')).toEqual(before);
});
