import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { printableUrl } from '@rehearsal/http';
import { clock, messageOf } from '@rehearsal/support';

const PROBE_TIMEOUT = 5000;

/** A port that accepts connections, a URL whose GET gives a status below 400, or a line of output. */
export type Readiness =
  | { readonly port: number; readonly host?: string | undefined }
  | { readonly url: string }
  | { readonly output: string | RegExp };

/** Resolves to what is still lacking, or to undefined when ready. */
type Probe = Promise<string | undefined>;

export function probePort(port: number, host = '127.0.0.1'): Probe {
  return new Promise((resolve) => {
    const socket = connect({ port, host });
    const cancel = clock.after(PROBE_TIMEOUT, () => socket.destroy(new Error('no answer')), {
      keepAlive: false,
    });
    socket.on('close', cancel);
    socket.on('error', () => resolve(`nothing accepts connections on ${host}:${port}`));
    socket.on('connect', () => {
      socket.destroy();
      resolve(undefined);
    });
  });
}

export function probeUrl(url: string): Probe {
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

export function isWantedLine(wanted: string | RegExp, text: string): boolean {
  return typeof wanted === 'string' ? text.includes(wanted) : text.search(wanted) >= 0;
}
