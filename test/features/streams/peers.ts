import { on, once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { Interceptor } from 'choreo-rehearsal';
import { createParser } from 'eventsource-parser';
import { WebSocket, WebSocketServer } from 'ws';

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** Stops an actor when the test ends. */
export function owned(actor) {
  cleanUps.push(() => actor.stop());
  return actor;
}

export async function until(isDone) {
  const deadline = Date.now() + 10_000;
  while (!isDone()) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${isDone}`);
    await sleep(2);
  }
}

export async function listen(server) {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export async function intercept(target, options = {}) {
  return owned(await new Interceptor(options).intercept().from('screen').to(target));
}

export const framesOf = ({ trace }) => trace.messages.filter(({ stream }) => stream);
export const bodiesOf = (actor) => framesOf(actor).map(({ body }) => body.value);

/** One end of a WebSocket, by `ws`, with all that it has received. */
export function watch(socket) {
  const received = [];
  socket.on('message', (data, isBinary) => received.push(isBinary ? data : String(data)));
  socket.on('error', () => {});
  cleanUps.push(() => socket.terminate());
  const closed = new Promise((resolve) =>
    socket.on('close', (code, reason) => resolve([code, String(reason)])),
  );
  return {
    socket,
    received,
    closed,
    send: (...texts) => texts.forEach((text) => socket.send(text)),
    async first(count) {
      await until(() => received.length >= count);
      return received;
    },
  };
}

export async function dial(url, protocols = [], options = {}) {
  const end = watch(new WebSocket(url.replace('http', 'ws'), protocols, options));
  await once(end.socket, 'open');
  return end;
}

export async function socketService(options = {}) {
  const server = http.createServer((_request, response) => response.end('plain'));
  const ends = [];
  new WebSocketServer({ server, ...options }).on('connection', (socket) => ends.push(watch(socket)));
  return { url: await listen(server), ends };
}

/** A WebSocket that is open through an interceptor. */
export async function socketThrough({ ws = {}, protocols = [], ...options } = {}) {
  const { url, ends } = await socketService(ws);
  const interceptor = await intercept(url, options);
  const caller = await dial(`${interceptor.url}/chat`, protocols, ws);
  return { interceptor, caller, service: ends[0] };
}

function watchBytes(socket) {
  const end = { socket, bytes: Buffer.alloc(0), events: [] };
  socket.on('data', (chunk) => (end.bytes = Buffer.concat([end.bytes, chunk])));
  socket.on('end', () => end.events.push('end')).on('error', ({ code }) => end.events.push(code));
  cleanUps.push(() => socket.destroy());
  return end;
}

/** The same on bare sockets, whose `bytes` are those after the handshake. */
export async function bareSocketThrough({ extensions = '', early = Buffer.alloc(0), ...options } = {}) {
  const upgrade = `Connection: Upgrade\r\nUpgrade: websocket\r\n${extensions && `Sec-WebSocket-Extensions: ${extensions}\r\n`}\r\n`;
  const server = net.createServer({ allowHalfOpen: true, noDelay: true });
  const interceptor = await intercept(await listen(server), options);
  const caller = watchBytes(
    net.connect({ port: interceptor.port, host: '127.0.0.1', allowHalfOpen: true, noDelay: true }),
  );
  caller.socket.write(`GET /chat HTTP/1.1\r\nHost: chat\r\n${upgrade}`);
  const service = watchBytes((await once(server, 'connection'))[0]);
  const skipHead = async (end) => {
    await until(() => end.bytes.includes('\r\n\r\n'));
    end.bytes = end.bytes.subarray(end.bytes.indexOf('\r\n\r\n') + 4);
  };
  await skipHead(service);
  service.socket.write(Buffer.concat([Buffer.from(`HTTP/1.1 101 Switching Protocols\r\n${upgrade}`), early]));
  await skipHead(caller);
  return { interceptor, caller, service };
}

const DECODERS = { gzip: zlib.createGunzip, deflate: zlib.createInflate, br: zlib.createBrotliDecompress };

/** A caller of an event stream, by node:http, with all that it has received. */
export async function subscribe(url, options = {}) {
  const request = http.get(url, { agent: false, ...options }).on('error', () => {});
  cleanUps.push(() => request.destroy());
  const [response] = await once(request, 'response');
  const [chunks, events] = [[], []];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const text = new TextDecoder();
  const decoder = DECODERS[response.headers['content-encoding']]?.().on('error', () => response.resume());
  response.on('data', (chunk) => chunks.push(chunk)).on('error', () => {});
  (decoder ? response.pipe(decoder) : response).on('data', (chunk) =>
    parser.feed(text.decode(chunk, { stream: true })),
  );
  return {
    request,
    response,
    events,
    closed: new Promise((resolve) =>
      response.on('close', () => resolve(response.complete ? 'whole' : 'broken')),
    ),
    bytes: () => Buffer.concat(chunks),
    async first(count) {
      await until(() => events.length >= count);
      return events.map(({ data }) => data);
    },
  };
}

export async function eventService(headers = {}) {
  const server = http.createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers }).flushHeaders(),
  );
  const requests = on(server, 'request');
  return { url: await listen(server), next: async () => (await requests.next()).value[1] };
}

/** An event stream that is open through an interceptor. `service` is its response. */
export async function eventsThrough({ headers = {}, before = undefined, ...options } = {}) {
  const { url, next } = await eventService(headers);
  const interceptor = await intercept(url, options);
  before?.(interceptor);
  const caller = await subscribe(`${interceptor.url}/feed`);
  return { interceptor, caller, service: await next() };
}

export const event = (...data) => data.map((text) => `data: ${text}\n\n`).join('');

/** Writes a byte at a time, each in a packet of its own. */
export async function trickle(stream, bytes) {
  for (const byte of bytes) {
    stream.write(Buffer.of(byte));
    await sleep(1);
  }
}

/** Writes until the stream has taken nothing for a while, and says how many bytes that was. */
export async function flood(stream, chunk, most) {
  let sent = 0;
  while (sent < most) {
    sent += chunk.length;
    const drained = stream.write(chunk) || (await Promise.race([once(stream, 'drain'), sleep(500, false)]));
    if (!drained) break;
  }
  return sent;
}
