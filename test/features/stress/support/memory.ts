import { setImmediate as nextTurn } from 'node:timers/promises';

/** What is still reachable, in bytes, on the heap and in buffers. */
export async function retainedBytes(): Promise<number> {
  // Weak references and buffers are let go only a turn after the collection that found them.
  for (let round = 0; round < 3; round++) {
    await nextTurn();
    (gc as () => void)();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
