import type { Cycles } from './programs/cycles';
import { runCapped } from './support/run-capped';

/** In bytes, over the second half. The compiler goes on optimising, and its code is on the heap. */
const NOISE = 1_500_000;

test.each(['mocks', 'interceptors', 'clients', 'brokers', 'choreographies', 'processes'])(
  'starting and stopping %s leaks nothing',
  async (name) => {
    const { cycles, leaked, bytesPerCycle } = await runCapped<Cycles>('cycles', name, 512);

    expect(leaked).toEqual({});
    expect((bytesPerCycle * cycles) / 2).toBeLessThan(NOISE);
  },
);

test('the census notices a socket, a timer, a listener, a process and memory', async () => {
  const { leaked, bytesPerCycle } = await runCapped<Cycles>('cycles', 'leaky', 512);

  expect(leaked).toEqual({ descriptors: 4, timers: 4, listeners: 4, processes: 4 });
  expect(bytesPerCycle).toBeGreaterThan(50_000);
});
