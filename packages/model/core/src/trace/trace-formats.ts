import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { searchableText, suggest, UsageError } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { readTraceFile } from './read-trace-file';
import type { Recording } from './recording';
import { TRACE_FORMAT, writeTraceFile, type TraceFacts } from './trace-file-writer';

/** How spans are read. */
export interface LoadOptions {
  /** The role of a `service.name`, or of a host or `host:port` that sends no spans. Default: that name. */
  readonly roles?: Readonly<Record<string, string>> | undefined;
  /** By role, the path of an OpenAPI file that names the calls to it. Default: they go by method and path. */
  readonly contracts?: Readonly<Record<string, string>> | undefined;
  /** By role with no contract, templates such as `GET /products/{sku}`. */
  readonly routes?: Readonly<Record<string, readonly string[]>> | undefined;
  /** The role in whose name Rehearsal's own clients called, which send no spans. */
  readonly tester?: string | undefined;
}

export const LOAD_OPTION_NAMES = ['roles', 'contracts', 'routes', 'tester'] as const;

export interface SaveOptions {
  /** Default: `rehearsal`. */
  readonly format?: 'rehearsal' | 'otlp' | undefined;
}

export interface TraceFile {
  readonly file: string;
  /** Its first bytes. */
  readonly head: Buffer;
}

export interface TraceImporter {
  detects(head: Buffer): boolean;
  read(source: TraceFile, recording: Recording, options: LoadOptions): Promise<TraceFacts>;
}

export interface TraceFormat extends TraceImporter {
  write(file: string, messages: readonly Message[], facts: TraceFacts): Promise<void>;
}

const HEAD_BYTES = 8192;
const OUR_HEADER = new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${TRACE_FORMAT}"`);

const OURS: TraceFormat = {
  detects: (head) => OUR_HEADER.test(searchableText(head)),
  read({ file }, recording, options) {
    const given = LOAD_OPTION_NAMES.find((name) => options[name] !== undefined);
    if (given === undefined) return readTraceFile(file, recording);
    throw new UsageError(`The option "${given}" is for spans, and ${file} holds no OTLP.`);
  },
  write: writeTraceFile,
};

const formats = new Map([['rehearsal', () => OURS]]);

/** `load` is called only for a file that is not ours, so that nobody else pays for the format's code. */
export function addTraceFormat(name: string, load: () => TraceFormat): void {
  formats.set(name, load);
}

export function formatNamed(name = 'rehearsal'): TraceFormat {
  const load = formats.get(name);
  if (load) return load();
  throw new UsageError(`There is no trace format "${name}". ${suggest(name, [...formats.keys()])}`);
}

/** A pipe can be read only once, so it is not looked into. */
async function headOf(file: string): Promise<Buffer> {
  const isFile = (await stat(file).catch(() => undefined))?.isFile();
  const head = isFile && (await buffer(createReadStream(file, { end: HEAD_BYTES })).catch(() => undefined));
  return head || Buffer.alloc(0);
}

/** Ours, if no other knows the file: it says best what is wrong with it. */
function importerFor(head: Buffer): TraceImporter {
  for (const load of formats.values()) if (load().detects(head)) return load();
  return OURS;
}

export async function importTrace(
  file: string,
  recording: Recording,
  options: LoadOptions,
): Promise<TraceFacts> {
  const head = await headOf(file);
  return await importerFor(head).read({ file, head }, recording, options);
}

/** Whether the file is a trace in another format than ours. */
export async function isForeignTrace(file: string): Promise<boolean> {
  return importerFor(await headOf(file)) !== OURS;
}
