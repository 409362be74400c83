import { headerOf, type WireResponse } from './wire';

const MEDIA_TYPE = /^\s*text\/event-stream\s*(;|$)/i;

/** Whether the head of a reply opens a stream of server-sent events. */
export function isEventStream({ status, headers }: Pick<WireResponse, 'status' | 'headers'>): boolean {
  const hasBody = status >= 200 && status < 300 && status !== 204;
  return hasBody && MEDIA_TYPE.test(headerOf(headers, 'content-type') ?? '');
}

/** Whether a reply has a whole stream of server-sent events as its body. */
export function holdsEvents(response: WireResponse): boolean {
  return response.body.length > 0 && isEventStream(response);
}
