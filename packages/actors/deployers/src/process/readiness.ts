import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { hostInUrl, printableUrl } from '@rehearsal/http';
import { clock, loadOutsideSandbox, messageOf } from '@rehearsal/support';
import { LOOPBACKS } from '../loopback';
import { probeHealth, type WantedHealth } from './probe-health';

const PROBE_TIMEOUT = 5000;

/**
 * A port that accepts connections, or a URL whose GET gives a status below 400. A port with no host is one at either
 * loopback address, and a path makes a URL of it. With `health`, gRPC's health service there is asked instead.
 */
export type NetworkReadiness = {
  readonly http2?: boolean | undefined;
  readonly health?: WantedHealth | undefined;
} & (
  | { readonly port: number; readonly host?: string | undefined; readonly path?: string | undefined }
  | { readonly url: string }
);

/** Or a line of output. */
export type Readiness = NetworkReadiness | { readonly output: string | RegExp };

/** Resolves to what is still lacking, or to undefined when ready. */
type Probe = Promise<string | undefined>;

export interface ReadinessCheck {
  check(): Probe;
}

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

/** Asks for a URL, and tells of its status or of the failure. The result hangs up. */
type Get = (url: string, onStatus: (status: number) => void, onError: (error: Error) => void) => () => void;

// Nothing is sent or read that needs trust, and a service under test often signs its own certificate.
const TRUSTING = { rejectUnauthorized: false };

const getByHttp1: Get = (url, onStatus, onError) => {
  const client = url.startsWith('https:') ? https : http;
  const request = client.get(url, { ...TRUSTING, agent: false }, ({ statusCode = 0 }) =>
    onStatus(statusCode),
  );
  request.on('error', onError);
  return () => request.destroy();
};

const getByHttp2: Get = (url, onStatus, onError) => {
  const target = new URL(url);
  const { auth, path } = urlToHttpOptions(target);
  const credentials = auth && { authorization: `Basic ${Buffer.from(auth).toString('base64')}` };
  const http2 = loadOutsideSandbox<typeof import('node:http2')>('node:http2');
  const session = http2.connect(target.origin, TRUSTING).on('error', onError);
  session
    .request({ ':path': path ?? '/', ...credentials })
    .on('response', (headers) => onStatus(headers[':status'] ?? 0))
    .on('error', onError)
    .on('close', () => onError(new Error('no answer')));
  return () => session.destroy();
};

function probeUrl(url: string, get: Get): Probe {
  return new Promise((resolve) => {
    const end = (lacking: string | undefined): void => {
      resolve(lacking && `GET ${printableUrl(url)} ${lacking}`);
      cancel();
      hangUp();
    };
    const cancel = clock.after(PROBE_TIMEOUT, () => end('fails (no answer)'), { keepAlive: false });
    const hangUp = get(
      url,
      (status) => end(status < 400 ? undefined : `gives status ${status}`),
      (error) => end(`fails (${messageOf(error)})`),
    );
  });
}

export async function probe(readiness: NetworkReadiness): Probe {
  const { http2, health } = readiness;
  const ask = (url: string): Probe =>
    health
      ? probeHealth(url, health, { tls: TRUSTING, timeout: PROBE_TIMEOUT })
      : probeUrl(url, http2 ? getByHttp2 : getByHttp1);
  if ('url' in readiness) return ask(readiness.url);
  const { port, host, path = health && '/' } = readiness;
  const found = await findListener(port, host);
  if (found !== undefined)
    return path === undefined ? undefined : ask(`http://${hostInUrl(found)}:${port}${path}`);
  const tried = (host === undefined ? LOOPBACKS : [host]).map((one) => `${hostInUrl(one)}:${port}`);
  return `nothing accepts connections on ${tried.join(' or ')}`;
}

export function isWantedLine(wanted: string | RegExp, text: string): boolean {
  return typeof wanted === 'string' ? text.includes(wanted) : text.search(wanted) >= 0;
}
