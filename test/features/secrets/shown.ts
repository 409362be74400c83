import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { inspect } from 'node:util';
import { toMermaid, Trace } from 'choreo-rehearsal';

/** The text of the trace's file, and the trace that it opens as. */
export async function saved(trace: Trace): Promise<{ text: string; loaded: Trace }> {
  const folder = mkdtempSync(path.join(tmpdir(), 'secrets-'));
  try {
    const file = path.join(folder, 'trace.jsonl');
    await trace.save(file);
    return { text: readFileSync(file, 'utf8'), loaded: await Trace.load(file) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Everything that a trace prints and saves. */
export async function allShown(trace: Trace): Promise<string> {
  const printed = [trace, ...trace, ...trace.messages.map(({ body }) => body)].map(
    (shown) => `${String(shown)} ${inspect(shown)} ${JSON.stringify(shown)}`,
  );
  return [...printed, toMermaid(trace), (await saved(trace)).text].join('\n');
}

/** A body as a trace shows it. */
export function shownBody(body: unknown, redact: string[] = []): unknown {
  return Trace.from([{ body }], { redact }).messages[0]?.toJSON().body;
}
