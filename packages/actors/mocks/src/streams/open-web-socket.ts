import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import type { Headers } from '@rehearsal/core';
import { NO_BODY, textResponse, type WireResponse } from '@rehearsal/http';
import { codeOf, loadOutsideSandbox } from '@rehearsal/support';
import { breakOffWhenSent, headersOf } from '@rehearsal/transport';
import type { MockStream, StreamOpening } from './mock-stream';

const PROTOCOL = 'sec-websocket-protocol';
const CLOSE_CODES = { finished: 1000, reset: 1001, failed: 1011 };

function linesOf(headers: Headers): string[] {
  return Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value) => `${name}: ${value}`),
  );
}

function refuse(socket: Socket, reason: string): WireResponse {
  const response = textResponse(400, reason);
  const fields = { ...response.headers, connection: 'close', 'content-length': String(response.body.length) };
  socket.on('error', () => undefined).resume();
  socket.end(['HTTP/1.1 400 Bad Request', ...linesOf(fields), '', reason].join('\r\n'));
  return response;
}

function streamOn(peer: WebSocket, socket: Socket, head: WireResponse, opening: StreamOpening): MockStream {
  const { limits, onFrame, onProblem, onClose } = opening;
  peer.on('message', (data: Buffer, isBinary) => onFrame({ payload: Buffer.from(data), isBinary }));
  peer.on('close', onClose).on('error', (error) => {
    const isTooLarge = codeOf(error) === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH';
    const tooLarge = `It is larger than ${limits.maxBodyBytes} bytes. Raise limits.maxBodyBytes.`;
    onProblem(`could not read a frame: ${isTooLarge ? tooLarge : `${error.message}.`}`);
  });
  return {
    head,
    hasFields: false,
    send: ({ payload, isBinary }) =>
      new Promise((resolve) => peer.send(payload, { binary: isBinary }, () => resolve())),
    close: (how) => (how === 'hang-up' ? breakOffWhenSent(socket, 'close') : peer.close(CLOSE_CODES[how])),
  };
}

/** Accepts a WebSocket. Gives the reply instead if the handshake was wrong, and nothing if the caller has gone. */
export function openWebSocket(opening: StreamOpening): MockStream | WireResponse | undefined {
  const { call, options, limits, onProblem } = opening;
  const { [PROTOCOL]: protocol, ...extraHeaders } = options.headers ?? {};
  const { WebSocketServer } = loadOutsideSandbox<typeof import('ws')>('ws');
  const server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: Math.max(limits.maxBodyBytes, 1),
    perMessageDeflate: options.compress !== undefined,
    handleProtocols: ([first]) => protocol?.toString() ?? first ?? false,
  });
  const socket = call.upgrade();
  let headers: Headers = {};
  let opened: MockStream | WireResponse | undefined;
  server.on('headers', (lines) => {
    lines.push(...linesOf(extraHeaders));
    headers = headersOf(lines.slice(1).flatMap((line) => line.split(/: (.*)/, 2)));
  });
  server.on('wsClientError', ({ message }) => {
    onProblem(`could not open a WebSocket: ${message}.`);
    opened = refuse(socket, `${message}.`);
  });
  // It reads only the method and the headers, and calls back at once.
  server.handleUpgrade(call.head as unknown as IncomingMessage, socket, NO_BODY, (peer) => {
    opened = streamOn(peer, socket, { status: 101, headers, body: NO_BODY }, opening);
  });
  return opened;
}
