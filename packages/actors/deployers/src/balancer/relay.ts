import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Dispatcher } from 'undici';
import { isEventStream } from '@rehearsal/frames';
import { describeConnectionFailure } from '@rehearsal/http';
import { hopByHopNames } from '@rehearsal/transport';

type HeaderMap = Record<string, string | string[] | undefined>;

/** The host and the length stay, so that a node describes itself by the balancer's address. */
function endToEnd(headers: HeaderMap): HeaderMap {
  const local = hopByHopNames(headers);
  const kept: HeaderMap = {};
  for (const name in headers) if (!local.has(name) && name !== 'content-length') kept[name] = headers[name];
  // Last, since Node garbles the bytes of a Content-Disposition that comes after it.
  if ('content-length' in headers) kept['content-length'] = headers['content-length'];
  return kept;
}

/** Streams one request to `origin` and its reply back. `onStream` hears if the reply is an event stream. */
export function relay(
  agent: Dispatcher,
  origin: string,
  request: IncomingMessage,
  response: ServerResponse,
  onStream: () => void,
): void {
  const { headers, method = 'GET', url: path = '/' } = request;
  const hasBody = 'transfer-encoding' in headers || Number(headers['content-length']) > 0;
  agent.dispatch(
    { origin, path, method, headers: endToEnd(headers), body: hasBody ? request : null },
    {
      onRequestStart(controller) {
        const giveUp = (): void => {
          if (!response.writableEnded) controller.abort(new Error('the caller gave up'));
        };
        if (response.destroyed) giveUp();
        response.on('close', giveUp).on('drain', () => controller.resume());
      },
      onResponseStart(_, status, replyHeaders) {
        if (status < 200) return;
        response.writeHead(status, endToEnd(replyHeaders));
        if (!isEventStream({ status, headers: replyHeaders })) return;
        response.flushHeaders();
        onStream();
      },
      onResponseData(controller, chunk) {
        if (!response.write(chunk)) controller.pause();
      },
      onResponseEnd(_, trailers) {
        response.addTrailers(trailers);
        response.end();
      },
      onResponseError(_, error) {
        if (response.headersSent) response.destroy();
        else
          response
            .writeHead(502, { 'content-type': 'text/plain' })
            .end(`The node ${origin} ${describeConnectionFailure(error)}`);
      },
    },
  );
}
