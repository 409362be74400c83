import assert from 'node:assert';
import { createRequire } from 'node:module';
import path from 'node:path';
import { runContender } from '../contender';
import { ORDER_SCHEMA, TOPIC } from '../order-events';

runContender(async (_, checkout, url, depth) => {
  // A package may require itself by name, so this finds that checkout's build.
  const load = createRequire(path.join(checkout!, 'package.json'));
  const { Broker } = load('choreo-rehearsal') as typeof import('choreo-rehearsal');
  const schemas = depth === 'schemas' ? { [TOPIC]: ORDER_SCHEMA } : undefined;
  const broker = await new Broker(url || undefined, { schemas, timeout: 30_000 }).start();
  return {
    url: `${await broker.urlFor('shop')} ${await broker.urlFor('bank')}`,
    // Payloads are validated when a test first asks.
    async work() {
      await broker.trace.settled({ timeout: 30_000, quietFor: 0 });
      broker.verify();
    },
    async check(events) {
      assert.equal(broker.trace.length, events);
      assert(
        broker.trace.messages.every(({ from, outcome }) => from === 'shop' && outcome === 'acknowledged'),
      );
      await broker.reset();
    },
  };
});
