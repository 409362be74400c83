import { once } from 'node:events';
import 'choreo-rehearsal/jest';
import { dial, event, eventService, framesOf, intercept, socketService, subscribe, until } from './peers';

describe.each([
  [
    'a WebSocket',
    async () => {
      const { url, ends } = await socketService();
      const greet = async () => {
        await until(() => ends.length > 0);
        ends[0].send('hi');
      };
      return { url, open: dial, greet, closed: () => ends[0].closed };
    },
  ],
  [
    'an event stream',
    async () => {
      const { url, next } = await eventService();
      let closed;
      const greet = async () => {
        const response = await next();
        closed = response.closed || once(response, 'close');
        response.write(event('hi'));
      };
      const open = async (address) => {
        const caller = await subscribe(address);
        if (caller.response.statusCode !== 200) throw new Error(`status ${caller.response.statusCode}`);
        return caller;
      };
      return { url, open, greet, closed: () => closed };
    },
  ],
])('faults on the opening of %s', (_name, start) => {
  test.each(['request', 'response'])('after a held %s the frames pass', async (kind) => {
    const { url, open, greet } = await start();
    const interceptor = await intercept(url);
    const hold = interceptor.on({ kind }).hold();
    const [opening, greeting] = [open(interceptor.url), greet()];
    await hold.fired();
    if (kind === 'response') await greeting;
    expect(framesOf(interceptor)).toEqual([]);
    hold.release();
    expect(await (await opening).first(1)).toEqual(['hi']);
    await interceptor.trace.settled();
    expect(framesOf(interceptor)).toHaveLength(1);
  });

  test.each([
    ['a failed request', (on) => on({ kind: 'request' }).fail({ status: 503 }), '503'],
    ['a dropped request', (on) => on({ kind: 'request' }).drop(), 'socket hang up'],
  ])('%s opens nothing', async (_fault, arm, text) => {
    const { url, open } = await start();
    const interceptor = await intercept(url);
    arm((pattern) => interceptor.on(pattern));
    await expect(open(interceptor.url)).rejects.toThrow(text);
    interceptor.verify();
  });

  test.each([
    ['a failed reply', (on) => on({ kind: 'response' }).fail({ status: 503 }), '503'],
    ['a dropped reply', (on) => on({ kind: 'response' }).drop(), 'socket hang up'],
    ['dropReply', (on) => on({ kind: 'request' }).dropReply(), 'socket hang up'],
  ])("%s closes the service's side too", async (_fault, arm, text) => {
    const { url, open, greet, closed } = await start();
    const interceptor = await intercept(url);
    arm((pattern) => interceptor.on(pattern));
    await Promise.all([expect(open(interceptor.url)).rejects.toThrow(text), greet()]);
    await closed();
    await interceptor.trace.settled();
    expect(framesOf(interceptor)).toEqual([]);
  });

  test('a duplicated request leaves the caller its own stream', async () => {
    const { url, open, greet } = await start();
    const interceptor = await intercept(url);
    interceptor.on({ kind: 'request' }).duplicate();
    const [caller] = await Promise.all([open(interceptor.url), greet()]);
    expect(await caller.first(1)).toEqual(['hi']);
    await interceptor.trace.settled();
    expect(interceptor.trace).toHaveMessage({ kind: 'request' }, 2);
  });
});
