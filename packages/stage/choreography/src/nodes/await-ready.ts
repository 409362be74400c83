import type { ServiceReadiness } from '@rehearsal/core';
import { probePort, probeUrl, type Readiness } from '@rehearsal/deployers';
import { clock, ProcessError } from '@rehearsal/support';
import type { NodeSettings } from './service-node';

const POLL = 10;

export function readinessAt(address: URL, ready: ServiceReadiness): Readiness | undefined {
  if (ready === 'started') return undefined;
  if (ready !== 'port')
    return 'output' in ready ? ready : { url: new URL('/', address).href + ready.path.replace(/^\//, '') };
  return portAt(address);
}

export function portAt(address: URL): { readonly port: number; readonly host: string } {
  const port = Number(address.port || (address.protocol === 'https:' ? 443 : 80));
  return { port, host: address.hostname.replace(/^\[|\]$/g, '') };
}

/** For a node that is no process of ours, and so can be known only by its address. */
export async function awaitReady(
  address: URL,
  { title, ready, readyTimeout }: NodeSettings,
  isWanted: () => boolean,
): Promise<void> {
  const readiness = readinessAt(address, ready);
  if (readiness === undefined || 'output' in readiness) return;
  const deadline = clock.now() + readyTimeout;
  for (;;) {
    const lacking = await ('url' in readiness
      ? probeUrl(readiness.url)
      : probePort(readiness.port, readiness.host));
    if (lacking === undefined) return;
    if (!isWanted()) throw new ProcessError(`${title} was stopped before it was ready.`);
    if (clock.now() >= deadline)
      throw new ProcessError(`${title} was not ready within ${readyTimeout} ms: ${lacking}.`);
    await clock.sleep(POLL);
  }
}
