import type { Headers } from '@rehearsal/core';
import { GRPC_CODES } from '@rehearsal/http';
import { attribute, OURS, type Span } from '../span';

// What spans mean, by the current semantic conventions and then by the older ones.

/** `plumbing` is a client's work that is no message between roles: a query, or acknowledging an event. */
export type Part = 'client' | 'server' | 'producer' | 'consumer' | 'plumbing' | 'internal';

function messagingAction(span: Span): string | undefined {
  return attribute(span, 'messaging.operation.type', 'messaging.operation', 'messaging.operation.name');
}

/** Whether it stands for the wait for events, rather than for the work on them. */
export function isReceiving(span: Span): boolean {
  return /^(receive|poll)$/.test(messagingAction(span) ?? '');
}

export function partOf(span: Span): Part {
  const { kind } = span;
  const isMessaging = attribute(span, 'messaging.system') !== undefined;
  const action = messagingAction(span) ?? '';
  if (/^(settle|n?ack|commit)$/.test(action)) return 'plumbing';
  if (kind === 'producer' || kind === 'consumer') return kind;
  if (kind === 'server') return isMessaging ? 'consumer' : kind;
  if (kind !== 'client') return 'internal';
  if (isMessaging && /^(send|publish|create)$/.test(action)) return 'producer';
  if (isMessaging && /^(receive|poll|process|deliver)$/.test(action)) return 'consumer';
  return isMessaging || attribute(span, 'db.system.name', 'db.system', 'db.type') ? 'plumbing' : kind;
}

/** The first answer that one of the spans gives. */
export function firstOf<Value>(
  spans: readonly Span[],
  read: (span: Span) => Value | undefined,
): Value | undefined {
  for (const span of spans) {
    const value = read(span);
    if (value !== undefined) return value;
  }
  return undefined;
}

export function methodOf(span: Span): string | undefined {
  return attribute(span, 'http.request.method_original', 'http.request.method', 'http.method')?.toUpperCase();
}

const URL_PARTS = /^(?:([a-z][\w+.-]*):\/\/(?:[^/?#]*@)?([^/?#]*))?([^#]*)/i;

/** The path and query. */
export function targetOf(span: Span): string | undefined {
  const [path, query] = [attribute(span, 'url.path'), attribute(span, 'url.query')];
  if (path !== undefined && query !== undefined) return `${path}?${query.replace(/^\?/, '')}`;
  // Some libraries leave the query out of http.target, and a client's out of url.path.
  const whole = attribute(span, 'url.full', 'http.url', 'http.target');
  if (whole === undefined) return path;
  const target = URL_PARTS.exec(whole)?.[3] ?? '';
  const longer = attribute(span, 'http.target');
  if (!target.includes('?') && longer?.startsWith(`${target}?`)) return longer;
  return target.startsWith('/') ? target : `/${target}`;
}

export function statusOf(span: Span): number | undefined {
  return Number(attribute(span, 'http.response.status_code', 'http.status_code')) || undefined;
}

/** The service, with its package, and the method. */
export function procedureOf(span: Span): [service: string, method: string] | undefined {
  const method = attribute(span, 'rpc.method');
  if (method === undefined) return undefined;
  const slash = method.lastIndexOf('/');
  const service =
    slash > 0 ? method.slice(0, slash).replace(/^\//, '') : (attribute(span, 'rpc.service') ?? '');
  return [service, method.slice(slash + 1)];
}

/** By its name, where it has one. */
export function rpcStatusOf(span: Span): string | undefined {
  const status = attribute(span, 'rpc.response.status_code', 'rpc.grpc.status_code');
  return status && (GRPC_CODES[Number(status)] ?? status.toUpperCase());
}

export function peerOf(span: Span): string | undefined {
  return attribute(span, OURS.to, 'service.peer.name', 'peer.service');
}

export interface Address {
  readonly host: string;
  /** With the port, if that is known. */
  readonly authority: string;
}

/** What a client dialled. */
export function addressOf(span: Span): Address | undefined {
  const inUrl = URL_PARTS.exec(attribute(span, 'url.full', 'http.url') ?? '')?.[2];
  const given =
    attribute(span, 'server.address', 'net.peer.name', 'http.host') ??
    inUrl ??
    attribute(span, 'network.peer.address', 'net.sock.peer.addr', 'net.peer.ip');
  if (!given) return undefined;
  const [, name = `[${given}]`, ownPort] = /^(\[.*\]|[^:]*)(?::(\d+))?$/.exec(given) ?? [];
  const port = ownPort ?? attribute(span, 'server.port', 'net.peer.port') ?? /:(\d+)$/.exec(inUrl ?? '')?.[1];
  const host = name.toLowerCase();
  return { host, authority: port === undefined ? host : `${host}:${port}` };
}

/** Whether it says that it is a call. Opening a connection or looking up a name may be a client span too. */
export function isCall(span: Span): boolean {
  const sign = attribute(
    span,
    OURS.outcome,
    'rpc.system.name',
    'rpc.system',
    'rpc.method',
    'url.full',
    'http.url',
  );
  return (sign ?? methodOf(span) ?? peerOf(span)) !== undefined;
}

export function routingKeyOf(span: Span): string | undefined {
  return attribute(span, 'messaging.rabbitmq.destination.routing_key', 'messaging.rabbitmq.routing_key');
}

/**
 * Python's pika records no routing key. It calls every destination of a publish "(temporary)" and gives a consumer's tag
 * as that of a delivery. Only the span's name has the exchange, or the key where that is the default one.
 */
export function hidesRoutingKey(span: Span): boolean {
  return span.scope.startsWith('opentelemetry.instrumentation.pika');
}

/** The topic or routing key, by which our brokers name an event. */
export function topicOf(span: Span): string | undefined {
  if (hidesRoutingKey(span)) return routingKeyOf(span);
  return (
    routingKeyOf(span) ??
    attribute(
      span,
      'messaging.destination.name',
      'messaging.destination',
      'messaging.source.name',
      'message_bus.destination',
    )
  );
}

/** A span's name is its destination with the action before or after it. */
export function topicInName({ name }: Span): string {
  const action = '(?:publish|send|create|receive|process|deliver)';
  return name.replace(new RegExp(`^${action} | ${action}$`), '');
}

/** Those that the services were set up to record. Older SDKs write `_` for `-`. */
export function headersOf(spans: readonly Span[], side: 'request' | 'response'): Headers | undefined {
  const prefix = `http.${side}.header.`;
  let headers: Record<string, string> | undefined;
  for (const { attributes } of spans) {
    for (const [key, value] of attributes) {
      if (!key.startsWith(prefix)) continue;
      const name = key.slice(prefix.length).toLowerCase().replaceAll('_', '-');
      (headers ??= {})[name] ??= [value].flat().join(', ');
    }
  }
  return headers;
}

/** An attribute that only our own export writes. */
export function ours(spans: readonly Span[], name: string): string | undefined {
  return firstOf(spans, (span) => attribute(span, name));
}
