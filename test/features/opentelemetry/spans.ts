import { createHash } from 'node:crypto';
import { Trace, type LoadOptions } from 'choreo-rehearsal';
import { save } from '../conformance/support/bpmn';

/** Ids are names, and times are milliseconds from `EPOCH`. */
export interface Sketch {
  readonly id: string;
  readonly service: string;
  readonly kind: 'internal' | 'server' | 'client' | 'producer' | 'consumer';
  readonly at: readonly [start: number, end: number];
  readonly parent?: string | undefined;
  readonly trace?: string;
  readonly name?: string;
  readonly attributes?: Readonly<Record<string, string | number | string[]>>;
  /** Each is `id`, or `trace/id`. */
  readonly links?: readonly string[];
  readonly error?: string;
  readonly scope?: string;
  readonly traceState?: string;
}

export const EPOCH = 1_700_000_000_000;
const KINDS = ['', 'internal', 'server', 'client', 'producer', 'consumer'];

export function hexOf(name: string, bytes: number): string {
  return createHash('md5')
    .update(name)
    .digest('hex')
    .slice(0, 2 * bytes);
}

function valueOf(value: string | number | string[]): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(valueOf) } };
  return typeof value === 'number' ? { intValue: String(value) } : { stringValue: value };
}

function toSpan({
  id,
  kind,
  at,
  parent,
  trace = 'one',
  name = id,
  attributes = {},
  links = [],
  error,
  traceState,
}: Sketch): object {
  const [start, end] = at.map((time) => `${Math.round((EPOCH + time) * 1000)}000`);
  return {
    traceId: hexOf(trace, 16),
    spanId: hexOf(id, 8),
    parentSpanId: parent && hexOf(parent, 8),
    traceState,
    name,
    kind: KINDS.indexOf(kind),
    startTimeUnixNano: start,
    endTimeUnixNano: end,
    attributes: Object.entries(attributes).map(([key, value]) => ({ key, value: valueOf(value) })),
    links: links.map((link) => {
      const [spanName = '', traceName = trace] = link.split('/').reverse();
      return { traceId: hexOf(traceName, 16), spanId: hexOf(spanName, 8) };
    }),
    status: error === undefined ? {} : { code: 2, message: error },
  };
}

export function otlp(sketches: readonly Sketch[]): string {
  const resourceSpans = sketches.map((sketch) => ({
    resource: { attributes: [{ key: 'service.name', value: valueOf(sketch.service) }] },
    scopeSpans: [{ scope: { name: sketch.scope }, spans: [toSpan(sketch)] }],
  }));
  return JSON.stringify({ resourceSpans });
}

export function load(sketches: readonly Sketch[], options?: LoadOptions): Promise<Trace> {
  return Trace.load(save(otlp(sketches)), options);
}

/** Both spans of `shop>bank POST /charges`. The server's id is the receiver's name and the path. */
export function call(
  text: string,
  [start, end]: Sketch['at'],
  more: Partial<Sketch> = {},
  status = 200,
): [Sketch, Sketch] {
  const [from = '', to = '', method = '', target = ''] = text.split(/[> ]/);
  const [path = '', query = ''] = target.split('?');
  const common = { 'http.request.method': method, 'http.response.status_code': status };
  const attributes = { ...common, 'url.full': `http://${to}:8080${target}`, 'server.address': to };
  const client: Sketch = { id: text, service: from, kind: 'client', at: [start, end], attributes, ...more };
  return [
    client,
    {
      ...client,
      ...{ id: `${to}${path}`, service: to, kind: 'server', at: [start + 1, end - 1], parent: client.id },
      attributes: { ...common, 'url.path': path, 'url.query': query },
    },
  ];
}

/** A purchase in which the shop charges, and then ships. */
export const PURCHASE = [
  ...call('web>shop POST /orders', [0, 100]),
  ...call('shop>bank POST /charges', [10, 30], { parent: 'shop/orders' }),
  ...call('shop>depot POST /parcels', [40, 60], { parent: 'shop/orders' }),
];

export const PURCHASE_LINES = [
  'web -> shop POST /orders',
  'shop -> bank POST /charges',
  'bank -> shop POST /charges response',
  'shop -> depot POST /parcels',
  'depot -> shop POST /parcels response',
  'shop -> web POST /orders response',
];

export function lines({ messages }: Trace): string[] {
  return messages.map((message) => String(message).replace(/^#\d+ /, ''));
}

export function without(id: string, sketches: readonly Sketch[] = PURCHASE): Sketch[] {
  return sketches.filter((sketch) => sketch.id !== id);
}
