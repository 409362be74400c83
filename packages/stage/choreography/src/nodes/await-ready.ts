import { LOOPBACKS, probe, type Readiness, type ReadinessCheck } from '@rehearsal/deployers';
import { hostToDial } from '@rehearsal/http';
import { clock, ProcessError } from '@rehearsal/support';
import type { NodeSettings } from './node-settings';

const POLL = 10;

/** With no host if it is the port that the run has reserved, on which a node may listen at either loopback address. */
export function portAt(address: URL, { ownPort }: NodeSettings): { port: number; host?: string } {
  const port = Number(address.port || (address.protocol === 'https:' ? 443 : 80));
  const host = hostToDial(address);
  return port === ownPort && address.protocol === 'http:' && LOOPBACKS.includes(host)
    ? { port }
    : { port, host };
}

export function readinessAt(address: URL, settings: NodeSettings): Readiness | undefined {
  const { ready, http2 } = settings;
  if (ready === 'started' || ready === 'healthy') return undefined;
  const { port, host } = portAt(address, settings);
  if (ready === 'port') return { port, host };
  if ('output' in ready) return ready;
  if ('health' in ready)
    return host === undefined ? { port, ...ready } : { url: new URL('/', address).href, ...ready };
  const path = ready.path.replace(/^\/?/, '/');
  return host === undefined
    ? { port, path, http2 }
    : { url: new URL('/', address).href + path.slice(1), http2 };
}

/** For a node that is no process of ours, and so can be known only by its address. */
export async function awaitReady(
  address: URL,
  settings: NodeSettings,
  isWanted: () => boolean,
  instead?: ReadinessCheck,
): Promise<void> {
  const { title, readyTimeout } = settings;
  const readiness = readinessAt(address, settings);
  if (readiness === undefined || 'output' in readiness) return;
  const deadline = clock.now() + readyTimeout;
  for (;;) {
    const lacking = await (instead ? instead.check() : probe(readiness));
    if (lacking === undefined) return;
    if (!isWanted()) throw new ProcessError(`${title} was stopped before it was ready.`);
    if (clock.now() >= deadline)
      throw new ProcessError(`${title} was not ready within ${readyTimeout} ms: ${lacking}.`);
    await clock.sleep(POLL);
  }
}
