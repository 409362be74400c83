import { Broker, type BrokerOptions } from '@rehearsal/brokers';
import type { Contract } from '@rehearsal/contract';
import type { Trace } from '@rehearsal/core';
import { EventMock, type MockOptions } from '@rehearsal/mocks';
import type { ListenOptions } from '@rehearsal/transport';
import { embeddedProtocolFor } from './embedded-protocol';

export interface EventMocking
  extends ListenOptions, Pick<MockOptions, 'invalidRequests' | 'limits'>, Pick<BrokerOptions, 'protocol'> {
  /** The user's own broker. Default: the embedded one. */
  readonly broker: string | undefined;
  readonly trace: Trace;
}

/** Starts a broker's tap with a sampling mock behind it. The tap is what clients connect to. */
export async function mockEvents(
  name: string,
  contract: Contract,
  { broker: url, invalidRequests, ...options }: EventMocking,
): Promise<Broker> {
  const protocol = options.protocol ?? embeddedProtocolFor([contract]);
  // It runs beside the user's own work, so it neither waits for a turn nor removes anything.
  const broker = new Broker(url, {
    ...options,
    contract,
    ...(url === undefined ? { protocol } : { isolate: false }),
  });
  await new EventMock(name, broker, { fallback: 'sample', invalidRequests }).start();
  return broker.start();
}
