import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Dispatcher } from 'undici';
import { describeConnectionFailure } from '@rehearsal/http';
import { hopByHopNames } from '@rehearsal/transport';

type HeaderMap = Record<string, string | string[] | undefined>;

/** The host and the length stay, so that a node describes itself by the balancer's address. */
function endToEnd(headers: HeaderMap): HeaderMap {
  const local = hopByHopNames(headers);
  const kept: HeaderMap = {};
  for (const name in headers) if (!local.has(name)) kept[name] = headers[name];
  return kept;
}

/** Streams one request to `origin` and its reply back. */
export function relay(
  agent: Dispatcher,
  origin: string,
  request: IncomingMessage,
  response: ServerResponse,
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
        if (status >= 200) response.writeHead(status, endToEnd(replyHeaders));
      },
      onResponseData(controller, chunk) {
        if (!response.write(chunk)) controller.pause();
      },
      onResponseEnd: () => void response.end(),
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
