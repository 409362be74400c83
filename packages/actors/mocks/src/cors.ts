import type { Headers } from '@rehearsal/core';
import { isWebSocket } from '@rehearsal/frames';
import { headerOf, isLoopback, NO_BODY, type WireRequest, type WireResponse } from '@rehearsal/http';
import { formatValue, UsageError } from '@rehearsal/support';

/** The origins whose pages may call a mock: any, none, or these. */
export type CorsOrigins = boolean | readonly string[];

type RequestHead = Pick<WireRequest, 'headers'> & { readonly method?: string };

export function checkCorsOrigins(origins: CorsOrigins): void {
  if (typeof origins === 'boolean') return;
  const isOrigin = (text: unknown): boolean =>
    typeof text === 'string' && /^[\w+.-]+:\/\/[^/*\s]+$/.test(text);
  if (Array.isArray(origins) && origins.every(isOrigin)) return;
  throw new UsageError(
    `cors is true, false or a list of origins such as "http://localhost:3000", not ${formatValue(origins)}.`,
  );
}

/** The method that a browser asks leave for, if the request is a preflight. */
export function announcedMethod({ method, headers }: RequestHead): string | undefined {
  return method === 'OPTIONS' ? headerOf(headers, 'access-control-request-method') : undefined;
}

/** For a reply that was sampled or recorded, whose own say nothing of the page that asks now. */
export function withoutCors(response: WireResponse): WireResponse {
  const kept = Object.entries(response.headers).filter(([name]) => !name.startsWith('access-control-'));
  return { ...response, headers: Object.fromEntries(kept) };
}

export const PREFLIGHT_REPLY: WireResponse = { status: 204, headers: {}, body: NO_BODY };

function leaveFor(request: RequestHead, reply: WireResponse): Headers {
  const announced = announcedMethod(request);
  // A wildcard would not count where there are credentials.
  if (announced === undefined) {
    const names = Object.keys(reply.headers).join(', ');
    return names === '' ? {} : { 'access-control-expose-headers': names };
  }
  const names = headerOf(request.headers, 'access-control-request-headers');
  return {
    'access-control-allow-methods': announced,
    ...(names && { 'access-control-allow-headers': names }),
    // The next test's stubs may answer otherwise.
    'access-control-max-age': '0',
  };
}

/** Many libraries that are no browser give the address that they call as their origin. */
function isOwnOrigin({ origin, host }: Headers): boolean {
  const page = URL.parse(String(origin));
  return page !== null && page.host === URL.parse(`${page.protocol}//${String(host)}`)?.host;
}

/** Gives a mock's replies what a browser needs in order to show them to a page of another origin. */
export class Cors {
  constructor(private readonly origins: CorsOrigins | undefined) {}

  allows({ headers: { origin } }: RequestHead): boolean {
    if (typeof origin !== 'string') return false;
    // Any site that is open in a browser could otherwise read a mock's contract and its replayed data.
    if (this.origins === undefined) return URL.canParse(origin) && isLoopback(new URL(origin));
    return typeof this.origins === 'boolean' ? this.origins : this.origins.includes(origin);
  }

  /** A browser lets any page open a WebSocket, and leaves it to the server to refuse. */
  barsSocket(request: RequestHead): boolean {
    const { headers } = request;
    return (
      headers.origin !== undefined && isWebSocket(headers) && !this.allows(request) && !isOwnOrigin(headers)
    );
  }

  /** A reply that names an origin itself is left as it is. */
  dress(request: RequestHead, reply: WireResponse): WireResponse {
    if (!this.allows(request) || reply.headers['access-control-allow-origin'] !== undefined) return reply;
    const vary = headerOf(reply.headers, 'vary');
    const headers = {
      'access-control-allow-origin': request.headers.origin,
      'access-control-allow-credentials': 'true',
      ...leaveFor(request, reply),
      ...reply.headers,
      vary: vary === undefined ? 'Origin' : `${vary}, Origin`,
    };
    return { ...reply, headers };
  }
}
