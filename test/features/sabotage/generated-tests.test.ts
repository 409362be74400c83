import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  addFilter,
  generatedTests,
  RSClient,
  subset,
  type GeneratedTestOptions,
  type GeneratedTestsResult,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';

const CONTRACT = 'examples/restaurants/contracts/view.yaml';
const FOUND = [{ id: 'r1', name: 'Cafe', zipCodes: [], openingHours: [{ day: 1, open: 8, close: 12 }] }];

async function check(
  behaviour: 'answers' | 'refuses' | 'hangs up',
  options?: GeneratedTestOptions,
): Promise<GeneratedTestsResult> {
  const server = createServer((request, response) => {
    if (behaviour === 'hangs up') request.socket.destroy();
    else if (behaviour === 'answers')
      response.setHeader('content-type', 'application/json').end(JSON.stringify(FOUND));
    else response.writeHead(400, { 'content-type': 'application/json' }).end('{"message":"No"}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    return await generatedTests(new RSClient(CONTRACT, { endpoint }), options).check({
      runs: 3,
      maxShrinks: 0,
    });
  } finally {
    server.close().closeAllConnections();
  }
}

function narrowing(ignore: string): GeneratedTestOptions {
  const claim = { name: 'narrows', followUp: addFilter('query.day', [1]), expect: subset({ ignore }) };
  return { inputs: { findRestaurants: [{}] }, relations: [{ ...claim, operation: 'findRestaurants' }] };
}

test('a service that answers passes', async () => {
  await expect(await check('answers', narrowing('name'))).toHold();
});

test('one that refuses every request proves nothing', async () => {
  const { verdict, message } = await check('refuses');

  expect(message).toContain('The service accepted no request');
  expect(verdict).toBe('vacuous');
});

test('a reply that never comes is a violation', async () => {
  const { verdict, message } = await check('hangs up');

  expect(message).toContain('The source failed');
  expect(verdict).toBe('violated');
});

test('no operation, or no input, proves nothing', async () => {
  expect(await check('answers', { operations: [] })).toMatchObject({ verdict: 'vacuous', results: [] });
  expect((await check('answers', { inputs: { findRestaurants: [] } })).message).toContain('it had no input');
});

test('a misspelt operation or field is refused', async () => {
  await expect(check('answers', { operations: ['findRestaurant'] })).rejects.toThrow(
    'Did you mean "findRestaurants"?',
  );
  await expect(check('answers', narrowing('nmae'))).rejects.toThrow('Did you mean "name"?');
});
