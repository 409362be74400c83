import { Transform } from 'node:stream';
import { codingNameOf } from '@rehearsal/core';
import {
  compressed,
  decompressedBody,
  headerOf,
  isLoopback,
  LOOPBACK_NAMES,
  type WireResponse,
} from '@rehearsal/http';
import { clock, escapeRegExp } from '@rehearsal/support';
import {
  mapHeaders,
  withHeader,
  type Inflow,
  type RawHeaders,
  type ReceivedHead,
  type ServedCall,
} from '@rehearsal/transport';
import type { Route } from '../route';

const TEXT = /^\s*(text\/|[^;]*(json|xml|javascript|yaml|x-www-form-urlencoded)\s*(;|$))/i;
const ADDRESS_HEADERS = ['location', 'content-location', 'link', 'refresh'];
const REQUEST_ADDRESS_HEADERS = ['origin', 'referer', 'destination'];
/** As a URL writes one. */
const IP_ADDRESS = /^(\[|[\d.]+$)/;
/** How long the possible beginning of an address waits for its rest. */
const HOLD = 50;
/** The end of a piece of text that may be the beginning of an address. */
const UNFINISHED = /[\w.:%/\\[\]-]{1,300}$/;

interface Origin {
  readonly isSecure: boolean;
  readonly host: string;
}

/** Replaces addresses at these hosts, as plain text, JSON and a query write them. */
function replacer(isSecure: boolean, hosts: readonly string[], to: Origin): (text: string) => string {
  const any = hosts.flatMap((host) => [host, encodeURIComponent(host)]).map(escapeRegExp);
  const start = `(?:(http|ws)${isSecure ? 's' : ''}(:|%3A)|(?<![:\\w/]))(//|\\\\/\\\\/|%2F%2F)`;
  const pattern = new RegExp(`${start}(?:${any.join('|')})(?![\\w-]|\\.\\w|:\\d|%3A\\d)`, 'gi');
  return (text) =>
    text.replace(pattern, (_, scheme: string | undefined, colon: string, slashes: string) => {
      const host = slashes.startsWith('%') ? encodeURIComponent(to.host) : to.host;
      return `${scheme ? scheme + (to.isSecure ? 's' : '') + colon : ''}${slashes}${host}`;
    });
}

/**
 * Keeps the addresses that a service builds from a request leading back through the interceptor.
 *
 * A target at an IP address gets the caller's own `Host`, and so builds the right ones by itself. A target with a name
 * may be a virtual host, which must get that name; and no header tells a service which scheme the caller used. In those
 * two cases, what it builds is translated.
 */
export class Addresses {
  /** Whether the target sees another address in the request than the caller dialled. */
  readonly differ: boolean;
  readonly #dialled: Origin;
  /** False if the caller has chosen a `Host` that is not our address, as it might have done with the service. */
  readonly #isOurs: boolean;
  readonly #seen: Origin;
  #outward: ((text: string) => string) | undefined;

  constructor(
    private readonly endpoint: URL,
    { head, connection }: ServedCall,
    { port, fixedAddresses }: Pick<Route, 'port' | 'fixedAddresses'>,
    private readonly nodes?: () => readonly URL[],
  ) {
    const { isSecure } = connection;
    const host = headerOf(head.headers, 'host') ?? '';
    const authority = /:\d+$/.test(host) ? host : `${host}:${isSecure ? 443 : 80}`;
    // Another server of ours may have accepted the connection, and handed it over.
    this.#isOurs =
      authority.endsWith(`:${port}`) ||
      authority.endsWith(`:${connection.socket.localPort}`) ||
      fixedAddresses.has(authority.toLowerCase());
    this.#dialled = { isSecure, host };
    const isNamed = !IP_ADDRESS.test(endpoint.hostname);
    this.#seen = {
      isSecure: endpoint.protocol === 'https:',
      host: this.#isOurs && isNamed ? endpoint.host : host,
    };
    this.differ = this.#isOurs && (this.#seen.host !== host || this.#seen.isSecure !== isSecure);
  }

  forTarget(raw: RawHeaders): RawHeaders {
    if (!this.differ) return raw;
    const inward = replacer(this.#dialled.isSecure, [this.#dialled.host], this.#seen);
    const changed = mapHeaders(raw, (name, value) =>
      REQUEST_ADDRESS_HEADERS.includes(name) ? inward(value) : value,
    );
    return withHeader(changed, 'Host', this.#seen.host);
  }

  /** Also where `Host` was kept, since some servers, such as nginx, join its name to their own port. */
  forCaller(head: ReceivedHead): ReceivedHead {
    const isChosen = (name: string): boolean => this.differ || ADDRESS_HEADERS.includes(name);
    if (!this.#isOurs || !(this.differ || ADDRESS_HEADERS.some((name) => name in head.headers))) return head;
    const change = (name: string, value: string): string =>
      name === 'set-cookie' ? this.#withoutDomain(value) : isChosen(name) ? this.#translate(value) : value;
    const headers = Object.entries(head.headers).map(([name, value = '']) => [
      name,
      Array.isArray(value) ? value.map((one) => change(name, one)) : change(name, value),
    ]);
    return {
      ...head,
      headers: Object.fromEntries(headers) as typeof head.headers,
      rawHeaders: mapHeaders(head.rawHeaders, change),
    };
  }

  /** How a reply's body is to be translated, if at all. One with a length or a compression is needed whole. */
  treatmentOf({ status, headers }: ReceivedHead, isStream: boolean): 'whole' | 'in-pieces' | undefined {
    if (!this.differ || status === 206 || !TEXT.test(headerOf(headers, 'content-type') ?? ''))
      return undefined;
    return ('content-length' in headers && !isStream) || codingNameOf(headers) ? 'whole' : 'in-pieces';
  }

  /** The same reply if it has no address in it, or cannot be read. */
  inWhole(response: WireResponse, maxBytes: number): WireResponse {
    const coding = codingNameOf(response.headers);
    let text: string;
    try {
      text = decompressedBody(response, maxBytes).toString('latin1');
    } catch {
      return response;
    }
    const translated = this.#translate(text);
    if (translated === text) return response;
    const headers = coding ? { ...response.headers, 'content-encoding': undefined } : response.headers;
    const plain = { ...response, headers, body: Buffer.from(translated, 'latin1') };
    return coding === 'gzip' || coding === 'deflate' || coding === 'br' ? compressed(plain, coding) : plain;
  }

  inPieces(source: Inflow): Inflow {
    let held = '';
    let cancelHold: (() => void) | undefined;
    const release = (keep: number): void => {
      cancelHold?.();
      if (held.length > keep)
        body.push(Buffer.from(this.#translate(held.slice(0, held.length - keep)), 'latin1'));
      held = held.slice(held.length - keep);
      if (keep > 0) cancelHold = clock.after(HOLD, releaseIfIdle, { keepAlive: false });
    };
    // While the caller is slow to read, the rest may have come and be waiting.
    const releaseIfIdle = (): void =>
      release(body.writableLength > 0 || source.body.isPaused() ? held.length : 0);
    const body = new Transform({
      transform(chunk: Buffer, _, done) {
        held += chunk.toString('latin1');
        release(UNFINISHED.exec(held.slice(-300))?.[0].length ?? 0);
        done();
      },
      flush(done) {
        release(0);
        done();
      },
    });
    source.body.on('close', () => body.end()).pipe(body);
    return {
      body,
      get isWhole() {
        return source.isWhole;
      },
      get trailers() {
        return source.trailers;
      },
    };
  }

  /** The caller would refuse a cookie for the target's domain. Without one, it is for the host that was dialled. */
  #withoutDomain(cookie: string): string {
    const name = `.${this.#seen.host.replace(/:\d+$/, '')}`;
    return cookie.replace(/;\s*domain=\.?([^;\s]+)\s*/i, (attribute, domain: string) =>
      this.#seen.host !== this.#dialled.host && name.endsWith(`.${domain.toLowerCase()}`) ? '' : attribute,
    );
  }

  #translate(text: string): string {
    if (this.#outward === undefined) {
      const own = [this.endpoint, ...(this.nodes?.() ?? [])].flatMap((address) => this.#hostsOf(address));
      this.#outward = replacer(this.#seen.isSecure, [this.#seen.host, ...new Set(own)], this.#dialled);
    }
    return this.#outward(text);
  }

  /** The ways in which a service at `address` may write it. */
  #hostsOf(address: URL): string[] {
    const { hostname, port } = address;
    const ports = port === '' ? ['', this.#seen.isSecure ? ':443' : ':80'] : [`:${port}`];
    const names = [
      hostname,
      ...(isLoopback(address) ? LOOPBACK_NAMES : []),
      this.#seen.host.replace(/:\d+$/, ''),
    ];
    return names.flatMap((name) => ports.map((end) => name + end));
  }
}
