import { MockResponse, WSMock, type Contract, type MockOptions } from 'choreo-rehearsal';
import { STORE } from '../../../support/store-rig';

/** A store in which a product's name is its price, so that every reply shows which request it answers. */
export function echoingStore(contract: Contract | string = STORE, options?: MockOptions): WSMock {
  const echo = new MockResponse().replyWith<{ name: string }>(({ value }) => Number(value.name));
  return new WSMock('store', contract, options).returnFor('getPrice', echo);
}

/** The number in a request for a price, or in its reply, read without Rehearsal's help. */
export function numberIn(envelope: string | Buffer): number {
  return Number(/(?:name|price)>(\d+)</.exec(envelope.toString())?.[1]);
}

/** Runs `act` on each number below `count`, `width` at a time. */
export async function inParallel(
  count: number,
  width: number,
  act: (index: number) => Promise<void>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await act(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}
