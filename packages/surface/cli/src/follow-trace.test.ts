import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Trace } from '@rehearsal/core';
import { followTrace } from './follow-trace';
import type { Terminal } from './terminal';

test('a recording that passes the limit of its trace says so, and its file counts as cut off', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'follow-trace-'));
  const out = path.join(folder, 'trace.jsonl');
  const note = jest.fn();
  const trace = new Trace({ maxMessages: 2 });
  try {
    const stop = followTrace(trace, { out, quiet: true, redact: [] }, { note } as unknown as Terminal);
    for (const operation of ['a', 'b', 'c']) trace.recorder.record({ kind: 'event', operation });

    expect(note).toHaveBeenCalledWith(expect.stringContaining('passed its limit of 2 messages'));
    await expect(stop()).rejects.toThrow('passed its limit of 2 messages');
    expect(await Trace.load(out)).toMatchObject({ length: 2, truncated: true });
  } finally {
    rmSync(folder, { recursive: true });
  }
});
