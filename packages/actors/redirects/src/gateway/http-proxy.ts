import type { Socket } from 'node:net';
import { breakOff, passClose } from '@rehearsal/transport';
import { readPlace } from '../allow-list';
import { authorityOf, type Place, type Verdict } from '../table';
import { flow, reach, type Onward, type Operator } from './operator';
import type { Reader } from './reader';

const REQUEST_LINE = /^(\S+) (\S+) (HTTP\/1\.\d)$/;
const WHOLE_URL = /^(?:http|ws)(s?):\/\/(?:[^/?#]*@)?([^/?#]*)\/?(.*)$/i;
const FOR_THE_PROXY = /^proxy-(connection|authorization):/i;

function valueIn(lines: readonly string[], name: string): string | undefined {
  return lines.findLast((line) => line.toLowerCase().startsWith(`${name}:`))?.slice(name.length + 1);
}

/**
 * One connection to the gateway as an HTTP proxy. Its requests may be for different hosts, so it finds where each ends.
 * All else passes as bytes, so that the edge gets what the caller would have sent to the service itself.
 */
export class ProxyConnection {
  readonly #onward = new Map<string, Onward>();
  /** The one that has the latest request. */
  #current: Socket | undefined;
  #isUpgraded = false;

  constructor(
    private readonly caller: Socket,
    private readonly reader: Reader,
    private readonly operator: Operator,
  ) {
    caller.once('close', () => this.#onward.forEach(({ socket }) => passClose(caller, socket)));
  }

  async serve(): Promise<void> {
    try {
      while (await this.#passRequest());
    } catch {
      // A caller that has closed its side may still wait for its reply.
      if (this.caller.readableEnded && this.#current) this.#current.end();
      else breakOff(this.caller, 'reset');
    }
  }

  /** Resolves to whether another may follow. */
  async #passRequest(): Promise<boolean> {
    const head = await this.reader.through('\r\n\r\n');
    const [first = '', ...lines] = head.replace(/^(\r\n)+|\r\n\r\n$/g, '').split('\r\n');
    const [, method, target = '', version] = REQUEST_LINE.exec(first) ?? [];
    const [, secure, authority = '', path] = WHOLE_URL.exec(target) ?? [];
    const place = method === 'CONNECT' ? readPlace(target) : readPlace(authority, secure ? 443 : 80);
    if (place === undefined)
      return this.#turnAway('400 Bad Request', 'A proxy needs the whole URL of a request.');
    const verdict = this.operator.decide(place);
    if (verdict.kind === 'refused') return this.#turnAway('502 Bad Gateway', this.operator.refuse(verdict));
    if (method === 'CONNECT') return this.#tunnel(verdict);

    const { socket, proxyLines } = await this.#connectionTo(place, verdict, Boolean(secure));
    const kept = [...lines.filter((line) => !FOR_THE_PROXY.test(line)), ...(proxyLines ?? [])];
    const start = `${method} ${proxyLines ? target : `/${path}`} ${version}`;
    // What follows an upgrade is no request, but the service may decline it.
    if (valueIn(lines, 'upgrade') !== undefined) this.#watchForUpgrade(socket);
    socket.write([start, ...kept, '', ''].join('\r\n'), 'latin1');
    if (/chunked\s*$/i.test(valueIn(lines, 'transfer-encoding') ?? '')) await this.#passChunks(socket);
    else await this.#passBytes(socket, Number(valueIn(lines, 'content-length') ?? 0));
    this.caller.unshift(await this.reader.some());
    if (!this.#isUpgraded) return true;
    flow(this.caller, socket);
    return false;
  }

  #watchForUpgrade(socket: Socket): void {
    let reply = '';
    const look = (chunk: Buffer): void => {
      reply += chunk.toString('latin1', 0, 12);
      if (reply.length < 12) return;
      socket.off('data', look);
      this.#isUpgraded = reply.startsWith('101', 9);
    };
    socket.prependListener('data', look);
  }

  #turnAway(status: string, reason: string): false {
    const head = `HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8`;
    this.#switchTo(undefined);
    this.caller.end(`${head}\r\nContent-Length: ${Buffer.byteLength(reason)}\r\n\r\n${reason}`).resume();
    return false;
  }

  async #tunnel(verdict: Verdict): Promise<false> {
    this.#switchTo(undefined);
    const join = await reach(this.operator, verdict, 'tunnel');
    this.caller.write('HTTP/1.1 200 OK\r\n\r\n');
    join(this.caller);
    return false;
  }

  async #connectionTo(place: Place, verdict: Verdict, isSecure: boolean): Promise<Onward> {
    const key = `${isSecure} ${authorityOf(place)}`;
    let onward = this.#onward.get(key);
    if (!onward?.socket.writable) {
      this.#switchTo(undefined);
      onward = await this.operator.dial(verdict, isSecure ? 'tunnel' : 'request');
      if (isSecure) onward = { socket: this.operator.secure(onward.socket, place.host) };
      const { socket } = onward;
      if (this.caller.destroyed) socket.destroy();
      this.#onward.set(key, onward);
      socket.once('end', () => socket === this.#current || socket.destroy());
      socket.once('close', () => socket === this.#current && passClose(socket, this.caller));
    }
    this.#switchTo(onward.socket);
    return onward;
  }

  #switchTo(socket: Socket | undefined): void {
    if (socket === this.#current) return;
    // An idle one is read only to hear of its end.
    this.#current?.unpipe(this.caller).resume();
    this.#current = socket;
    socket?.pipe(this.caller);
  }

  async #passBytes(socket: Socket, count: number): Promise<void> {
    for (let left = count; left > 0;) {
      const chunk = await this.reader.some(left);
      left -= chunk.length;
      await new Promise((resolve) => socket.write(chunk, resolve));
    }
  }

  async #passChunks(socket: Socket): Promise<void> {
    const passLine = async (): Promise<string> => {
      const line = await this.reader.through('\r\n');
      socket.write(line, 'latin1');
      return line;
    };
    for (let size; (size = parseInt(await passLine(), 16)) > 0;) await this.#passBytes(socket, size + 2);
    while ((await passLine()) !== '\r\n');
  }
}
