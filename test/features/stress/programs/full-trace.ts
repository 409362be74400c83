import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { LimitError, Trace } from 'choreo-rehearsal';
import { sized } from '../support/size';

export interface FullTrace {
  readonly saved: number;
  readonly loaded: number;
  readonly misplaced: number;
  readonly fileMegabytes: number;
}

function* counting(count: number): Generator<{ operation: string; body: { number: number } }> {
  for (let number = 0; number < count; number++) yield { operation: 'count', body: { number } };
}

/** How many messages a trace with no options takes before it refuses to be read. */
function limit(): { held: number } {
  const trace = new Trace();
  for (let held = 0; ; held++) {
    trace.recorder.record({ kind: 'event', operation: 'count' });
    try {
      if (trace.length !== held + 1) throw new Error(`Message ${held + 1} was lost without a word.`);
    } catch (error) {
      if (error instanceof LimitError) return { held };
      throw error;
    }
  }
}

export function measure(name: 'file' | 'limit'): object {
  return name === 'file' ? throughFile() : limit();
}

/** A million messages go to a file and come back. */
async function throughFile(): Promise<FullTrace> {
  const saved = sized(1_000_000);
  const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-stress-'));
  try {
    const file = path.join(folder, 'trace.jsonl');
    await Trace.from(counting(saved)).save(file);
    const { messages } = await Trace.load(file);
    const misplaced = messages.filter(({ body }, at) => body?.getChild('number').value !== at).length;
    return {
      saved,
      loaded: messages.length,
      misplaced,
      fileMegabytes: Math.round(statSync(file).size / 2 ** 20),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
