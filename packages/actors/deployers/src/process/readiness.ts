import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { printableUrl } from '@rehearsal/http';
import { clock, messageOf } from '@rehearsal/support';
import { hostInUrl, LOOPBACKS } from '../loopback';

const PROBE_TIMEOUT = 5000;

/**
 * A port that accepts connections, or a URL whose GET gives a status below 400. A port with no host is one at either
 * loopback address, and a path makes a URL of it.
 */
export type NetworkReadiness =
  | { readonly port: number; readonly host?: string | undefined; readonly path?: string | undefined }
  | { readonly url: string };

/** Or a line of output. */
export type Readiness = NetworkReadiness | { readonly output: string | RegExp };

/** Resolves to what is still lacking, or to undefined when ready. */
type Probe = Promise<string | undefined>;

function accepts(port: number, host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ port, host });
    const cancel = clock.after(PROBE_TIMEOUT, () => socket.destroy(new Error('no answer')), {
      keepAlive: false,
    });
    socket.on('close', cancel);
    socket.on('error', () => resolve(false));
    socket.on('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}

/** The host that accepts connections on this port. With none given, a loopback address, and IPv4's if both do. */
export async function findListener(port: number, host?: string): Promise<string | undefined> {
  const [first = '', second] = host === undefined ? LOOPBACKS : [host];
  if (await accepts(port, first)) return first;
  if (second === undefined || !(await accepts(port, second))) return undefined;
  // One that listens on both may have begun between the two tries.
  return (await accepts(port, first)) ? first : second;
}

function probeUrl(url: string): Probe {
  return new Promise((resolve) => {
    // Nothing is sent or read that needs trust, and a service under test often signs its own certificate.
    const options = { agent: false, rejectUnauthorized: false };
    const request = (url.startsWith('https:') ? https : http).get(url, options, ({ statusCode = 0 }) => {
      resolve(statusCode < 400 ? undefined : `GET ${printableUrl(url)} gives status ${statusCode}`);
      request.destroy();
    });
    const cancel = clock.after(PROBE_TIMEOUT, () => request.destroy(new Error('no answer')), {
      keepAlive: false,
    });
    request.on('close', cancel);
    request.on('error', (error) => resolve(`GET ${printableUrl(url)} fails (${messageOf(error)})`));
  });
}

export async function probe(readiness: NetworkReadiness): Probe {
  if ('url' in readiness) return probeUrl(readiness.url);
  const { port, host, path } = readiness;
  const found = await findListener(port, host);
  if (found !== undefined)
    return path === undefined ? undefined : probeUrl(`http://${hostInUrl(found)}:${port}${path}`);
  const tried = (host === undefined ? LOOPBACKS : [host]).map((one) => `${hostInUrl(one)}:${port}`);
  return `nothing accepts connections on ${tried.join(' or ')}`;
}

export function isWantedLine(wanted: string | RegExp, text: string): boolean {
  return typeof wanted === 'string' ? text.includes(wanted) : text.search(wanted) >= 0;
}
