import {
  FileError,
  isPlainObject,
  messageOf,
  ProtocolError,
  readFileBytes,
  readLines,
  readTextFile,
  searchableText,
  tryJson,
} from '@rehearsal/support';
import type { Span } from '../span';
import { decodeProtobufSpans } from './decode-protobuf';
import { decodeSpans, signalOf } from './decode-spans';

const JSON_START = /^[\s[]*(\{\s*\}\s*)*\{\s*"(resource_?(spans|logs|metrics)|batches)"/i;
const JSON_KEY = /^[\s[]*\{[^]*"resource_?spans"\s*:/i;

const OTHER_FORMATS: readonly [name: string, sign: RegExp][] = [
  ["Jaeger's own JSON", /^\s*\{\s*"data"\s*:\s*\[\s*\{\s*"traceID"/],
  ["Zipkin's JSON", /^[\s[]+\{(?=[^]*"traceId")[^]*"localEndpoint"/],
];

/** What is wrong with a file that likely holds spans, in a form that is not read. */
export function unreadFormOf(head: Buffer): string | undefined {
  if (/^(1f8b08|28b52ffd)/.test(head.toString('hex', 0, 4)))
    return 'this file is compressed. Decompress it first.';
  const text = searchableText(head);
  const [name] = OTHER_FORMATS.find(([, sign]) => sign.test(text)) ?? [];
  return (
    name && `this is ${name}, not OTLP. Export the spans as OTLP, as the collector's file exporter does.`
  );
}

/** The collector's file exporter puts each request's length before it. */
type Notation = 'json' | 'protobuf' | 'framed-protobuf';

export function notationOf(head: Buffer): Notation | undefined {
  const text = searchableText(head);
  if (JSON_START.test(text) || JSON_KEY.test(text)) return 'json';
  // The first field of a request, and the key of an attribute that every SDK sends.
  if (!head.includes('\n\fservice.name')) return undefined;
  return head[0] === 0x0a ? 'protobuf' : head[4] === 0x0a ? 'framed-protobuf' : undefined;
}

/** Tempo's API puts a request under `trace`, and Jaeger's under `result`. */
function unwrapped(entry: unknown): unknown {
  if (signalOf(entry) !== undefined || !isPlainObject(entry)) return entry;
  return [entry.trace, entry.result].find((inner) => signalOf(inner) !== undefined) ?? entry;
}

/** Gathers the spans of a file's requests. */
class Gathering {
  readonly spans: Span[] = [];
  readonly signals = new Set<string | undefined>();
  truncated = false;

  constructor(readonly file: string) {}

  addJson(parsed: unknown, line?: number): void {
    for (const entry of [parsed].flat()) {
      const request = unwrapped(entry);
      this.signals.add(signalOf(request));
      this.add(() => decodeSpans(request), line);
    }
  }

  add(decode: () => Span[], line?: number): void {
    try {
      for (const span of decode()) this.spans.push(span);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      throw new FileError(error.message, { file: this.file, line }, { cause: error });
    }
  }
}

/** False if the first line is no whole value, so that the file is one document or nothing. */
async function readJsonLines(gathering: Gathering): Promise<boolean> {
  const { file, signals } = gathering;
  let brokenLine: number | undefined;
  for await (const { text, line } of readLines(file)) {
    if (text.trim() === '') continue;
    if (brokenLine !== undefined) throw new FileError('this line is not JSON.', { file, line: brokenLine });
    const request = tryJson(text);
    if (request !== undefined) gathering.addJson(request, line);
    else if (signals.size === 0) return false;
    else brokenLine = line;
  }
  gathering.truncated = brokenLine !== undefined;
  return true;
}

async function readDocument(gathering: Gathering): Promise<void> {
  const { file } = gathering;
  const text = await readTextFile(file, 'json');
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    // V8 may quote the text, which may hold a secret.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split('\n').length;
    throw new FileError('this is neither one whole JSON document nor JSON Lines. Was it cut off?', {
      file,
      line,
    });
  }
  gathering.addJson(document);
}

function readFrames(bytes: Buffer, gathering: Gathering): void {
  for (let start = 4; start - 4 < bytes.length;) {
    const end = start > bytes.length ? Infinity : start + bytes.readUInt32BE(start - 4);
    gathering.truncated = end > bytes.length;
    if (gathering.truncated) return;
    gathering.add(() => decodeProtobufSpans(bytes.subarray(start, end)));
    start = end + 4;
  }
}

/** The spans of an OTLP file. One of several requests that was cut off opens up to its last whole one. */
export async function readOtlpFile(
  file: string,
  head: Buffer,
): Promise<{ spans: Span[]; truncated: boolean }> {
  const gathering = new Gathering(file);
  const notation = notationOf(head);
  const problem = notation === undefined ? unreadFormOf(head) : undefined;
  if (problem !== undefined) throw new FileError(problem, { file });
  if (notation === 'json') {
    if (!(await readJsonLines(gathering))) await readDocument(gathering);
  } else {
    const bytes = await readFileBytes(file);
    if (notation === 'protobuf') gathering.add(() => decodeProtobufSpans(bytes));
    else readFrames(bytes, gathering);
  }
  const others = ['logs', 'metrics'].filter((signal) => gathering.signals.has(signal));
  if (gathering.spans.length === 0 && others.length > 0)
    throw new FileError(`this file holds OpenTelemetry ${others.join(' and ')}, and no spans.`, { file });
  return gathering;
}
