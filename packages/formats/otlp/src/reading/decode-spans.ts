import { formatValue, ProtocolError } from '@rehearsal/support';
import { attribute, OURS, SPAN_KINDS, type Attributes, type Origin, type Span, type SpanName } from '../span';

type Fields = Readonly<Record<string, unknown>>;

/** Only these say anything of a message. The rest, such as a database's statements, is never kept. */
const WANTED =
  /^(http|url|rpc|messaging|message_bus|peer|server|net|network|service|rehearsal|error)\.|^db\.(system|type)|^(host\.name|process\.pid|container\.id|k8s\.pod\.name)$/;

/** In `tracestate`, a threshold or in the older form a power of two. Zero means that all is kept. */
const SAMPLING_THRESHOLD = /(^|,)\s*ot=([^,]*;)?(th|p):0*[1-9a-f]/;

const NO_LINKS: readonly SpanName[] = [];

/** Says what is wrong, and gathers the place on its way out. */
class Misfit extends ProtocolError {
  readonly steps: string[] = [];
}

function misfit(name: string, wanted: string, value: unknown): Misfit {
  const found = typeof value === 'object' && value !== null ? 'of another shape' : formatValue(value, 60);
  return new Misfit(`"${name}" must be ${wanted}, but is ${value === undefined ? 'missing' : found}.`);
}

const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const snakeNames = new Map<string, string>();

/** Protobuf's JSON allows the names of the .proto file too, and null for what is absent. */
function field(fields: unknown, name: string): unknown {
  if (!isObject(fields)) return undefined;
  if (fields[name] !== undefined) return fields[name] ?? undefined;
  let snake = snakeNames.get(name);
  if (snake === undefined) snakeNames.set(name, (snake = name.replace(/[A-Z]/g, '_$&').toLowerCase()));
  return fields[snake] ?? undefined;
}

function each(fields: unknown, name: string, visit: (entry: Fields) => void): void {
  const entries = field(fields, name) ?? [];
  if (!Array.isArray(entries) || !entries.every(isObject)) throw misfit(name, 'a list of objects', entries);
  entries.forEach((entry, index) => {
    try {
      visit(entry);
    } catch (error) {
      if (error instanceof Misfit) error.steps.unshift(`${name}[${index}]`);
      throw error;
    }
  });
}

/** Undefined for an id that is empty or all zeros, which both mean none. */
function optionalId(fields: Fields, name: string, bytes: number): string | undefined {
  const given = field(fields, name) ?? '';
  if (typeof given !== 'string') throw misfit(name, 'hex or base64', given);
  const isHex = given.length <= 2 * bytes && /^[\da-f]*$/i.test(given);
  const hex = isHex
    ? given.toLowerCase().padStart(2 * bytes, '0')
    : Buffer.from(given, 'base64').toString('hex');
  if (hex.length !== 2 * bytes) throw misfit(name, `${bytes} bytes in hex or base64`, given);
  return /[^0]/.test(hex) ? hex : undefined;
}

function idOf(fields: Fields, name: string, bytes: number): string {
  const id = optionalId(fields, name, bytes);
  if (id === undefined) throw misfit(name, 'an id', field(fields, name));
  return id;
}

/** Nanoseconds since 1970 are too many for a number, and microseconds are not. */
function microseconds(fields: Fields, name: string): number {
  const given = field(fields, name);
  if (typeof given === 'string' && /^\d{4,20}$/.test(given)) return Number(given.slice(0, -3));
  const nanoseconds = typeof given === 'string' || typeof given === 'number' ? Number(given) : NaN;
  if (nanoseconds >= 0 && nanoseconds < 2 ** 64) return Math.round(nanoseconds / 1000);
  throw misfit(name, 'nanoseconds since 1970', given);
}

function kindOf(fields: Fields): Span['kind'] {
  const given = field(fields, 'kind') ?? 0;
  const name = typeof given === 'string' ? given.toLowerCase().replace(/^span_?kind[_.]/, '') : undefined;
  const kind = SPAN_KINDS.find((one) => one === name) ?? SPAN_KINDS[Number(given)];
  if (kind === undefined)
    throw misfit('kind', 'a number from 0 to 5, or a name such as SPAN_KIND_SERVER', given);
  return kind;
}

function scalarOf(value: unknown): string | undefined {
  const scalar =
    field(value, 'stringValue') ??
    field(value, 'intValue') ??
    field(value, 'doubleValue') ??
    field(value, 'boolValue');
  return ['string', 'number', 'boolean'].includes(typeof scalar) ? String(scalar) : undefined;
}

function attributesOf(fields: unknown): Attributes {
  const attributes = new Map<string, string | string[]>();
  each(fields, 'attributes', ({ key, value }) => {
    if (typeof key !== 'string' || !WANTED.test(key)) return;
    const scalar = scalarOf(value);
    if (scalar !== undefined) return void attributes.set(key, scalar);
    const list = field(field(value, 'arrayValue'), 'values');
    if (Array.isArray(list))
      attributes.set(
        key,
        list.flatMap((one) => scalarOf(one) ?? []),
      );
  });
  return attributes;
}

function originOf(resource: unknown): Origin {
  const owner = { attributes: attributesOf(resource) };
  const [service, role] = [attribute(owner, 'service.name'), attribute(owner, OURS.role)];
  const marks = ['service.instance.id', 'host.name', 'process.pid', 'container.id', 'k8s.pod.name'];
  return {
    service,
    role,
    process: [service, role, ...marks.map((name) => attribute(owner, name))].join('\n'),
  };
}

function linksOf(fields: Fields): readonly SpanName[] {
  const links: SpanName[] = [];
  each(fields, 'links', (link) => {
    const [traceId, id] = [optionalId(link, 'traceId', 16), optionalId(link, 'spanId', 8)];
    if (traceId !== undefined && id !== undefined) links.push({ traceId, id });
  });
  return links.length === 0 ? NO_LINKS : links;
}

function errorOf(status: unknown): string | undefined {
  const message = field(status, 'message');
  if (!/^(2|(status_code_)?error)$/i.test(String(field(status, 'code')))) return undefined;
  return typeof message === 'string' ? message : '';
}

function toSpan(fields: Fields, origin: Origin, scope: string): Span {
  const [traceId, id] = [idOf(fields, 'traceId', 16), idOf(fields, 'spanId', 8)];
  const attributes = attributesOf(fields);
  const state = field(fields, 'traceState');
  const start = microseconds(fields, 'startTimeUnixNano');
  const end = microseconds(fields, 'endTimeUnixNano');
  // The JavaScript SDK rounds a start down to its millisecond and adds the exact duration. Taken at its word, a call
  // would seem to begin before the reply that led to it.
  const slack = start % 1000 === 0 && end % 1000 !== 0 && !attributes.has(OURS.outcome) ? 999 : 0;
  return {
    traceId,
    id,
    parentId: optionalId(fields, 'parentSpanId', 8),
    name: typeof fields.name === 'string' ? fields.name : '',
    kind: kindOf(fields),
    start: start + slack,
    end: Math.max(end, start + slack),
    slack,
    error: errorOf(field(fields, 'status')),
    attributes,
    links: linksOf(fields),
    hasDroppedLinks: Number(field(fields, 'droppedLinksCount')) > 0,
    isOfSample: typeof state === 'string' && SAMPLING_THRESHOLD.test(state),
    scope,
    origin,
  };
}

/** What an export request holds. Undefined for a value that is none. */
export function signalOf(request: unknown): 'spans' | 'logs' | 'metrics' | undefined {
  if (field(request, 'resourceLogs')) return 'logs';
  if (field(request, 'resourceMetrics')) return 'metrics';
  const isEmpty = isObject(request) && Object.keys(request).length === 0;
  return isEmpty || field(request, 'resourceSpans') || field(request, 'batches') ? 'spans' : undefined;
}

/** The spans of one export request in OTLP's JSON form. Throws a `ProtocolError` that names the place of a fault. */
export function decodeSpans(request: unknown): Span[] {
  if (signalOf(request) === undefined)
    throw new ProtocolError('this is not OTLP: it has no "resourceSpans".');
  const spans: Span[] = [];
  const readResource = (resource: Fields): void => {
    const origin = originOf(resource.resource);
    for (const scopes of ['scopeSpans', 'instrumentationLibrarySpans'])
      each(resource, scopes, (scope) => {
        const name = field(field(scope, 'scope') ?? field(scope, 'instrumentationLibrary'), 'name');
        each(scope, 'spans', (span) =>
          spans.push(toSpan(span, origin, typeof name === 'string' ? name : '')),
        );
      });
  };
  try {
    // Tempo's API calls them batches.
    for (const name of ['resourceSpans', 'batches']) each(request, name, readResource);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    throw new ProtocolError(
      error.steps.length > 0 ? `in ${error.steps.join('.')}, ${error.message}` : error.message,
    );
  }
  return spans;
}
