import { Item, type Message } from '@rehearsal/core';
import type { MockRequest } from './serving-types';

const PARTS: PropertyDescriptorMap = {
  body: { get: itself },
  path: { get: partOfMessage('path') },
  query: { get: partOfMessage('query') },
  headers: { get: partOfMessage('headers') },
};

function itself(this: Item): Item {
  return this;
}

function partOfMessage(part: 'path' | 'query' | 'headers'): (this: Item) => unknown {
  return function (this: Item) {
    return this.message?.[part];
  };
}

/** The body's item, which also shows the parts of a REST request, so that one stub type serves every protocol. */
export function mockRequestOf(message: Message): MockRequest {
  return withParts(message.body ?? Item.fromValue(undefined).bodyOf(message));
}

/** For a function that may keep the value and change it, which must not rewrite the trace. */
export function ownRequestOf(message: Message): MockRequest {
  return message.body ? withParts(message.body.copy()) : mockRequestOf(message);
}

/** `#3 getPrice`, for a complaint. */
export function describeRequest({ number, operation, method, url, redactor }: Message): string {
  return `#${number} ${redactor.data(operation ?? `${method ?? ''} ${url ?? ''}`)}`;
}

function withParts(item: Item): MockRequest {
  return ('body' in item ? item : Object.defineProperties(item, PARTS)) as MockRequest;
}
