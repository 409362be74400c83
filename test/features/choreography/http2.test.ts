import { once } from 'node:events';
import { createServer } from 'node:http2';
import {
  assertRole,
  Role,
  Service,
  type RoleUnderTest,
  type RSClient,
  type ServiceOptions,
} from 'choreo-rehearsal';
import { ask, choreographyOf, relay } from './relays';

/** It speaks HTTP/2 in clear and nothing else, and is healthy from the third time that it is asked. */
function bank(options: ServiceOptions, asked: string[] = []): Service {
  return new Service({
    name: 'bank',
    ...options,
    async start({ PORT }) {
      const server = createServer(({ url, httpVersion }, response) => {
        response.writeHead(asked.push(url) < 3 && url === '/health' ? 503 : 200).end(httpVersion);
      });
      await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
      return () => server.close();
    },
  });
}

test('a service that speaks only HTTP/2 gets ready, is set up and is called, beside one that does not', async () => {
  const asked: string[] = [];
  const services = [bank({ http2: true, ready: { path: '/health' } }, asked), relay('shop')];
  const setUp = [{ call: 'bank', operation: 'POST /accounts' }];
  await using run = await choreographyOf(['bank', 'shop'], services, { setUp }).enact();

  await run.client<RSClient>('bank').get('/limit');

  expect(asked).toEqual(['/health', '/health', '/health', '/accounts', '/limit']);
  expect(await ask(run, 'shop', '/count')).toMatchObject({ count: 1 });
});

test.each([
  ['the service', { http2: true }, {}],
  ['the client option', {}, { http2: true }],
])('a role check speaks it if %s says so', async (_title, options, client) => {
  const versions: string[] = [];
  const tests = async ({ client: caller }: RoleUnderTest<RSClient>) =>
    versions.push(String((await caller.get('/limit')).body.value));

  await assertRole(new Role('bank'), bank(options), { tests, client });

  expect(versions).toEqual(['2.0']);
});

test('a probe in HTTP/2 of a service that does not speak it names the path', async () => {
  const shop = relay('shop', { http2: true, ready: { path: '/count' }, readyTimeout: 3000 });

  await expect(choreographyOf(['shop'], [shop]).enact()).rejects.toThrow(
    /not ready within 3000 ms: GET .*\/count fails/,
  );
});

test('http2 is true or false', () => {
  expect(() => choreographyOf(['bank'], [bank({ http2: 'yes' })])).toThrow(
    'services.bank.http2: expected true or false, not "yes".',
  );
});
