import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { isForeignTrace, Trace } from '@rehearsal/core';
import { MutationResult } from '@rehearsal/mutation';
import { DEFAULT_REPORT_FILE, toMermaid, writeReport, type ReportContent } from '@rehearsal/report';
import { ScalabilityResult } from '@rehearsal/scalability';
import { FileError, readFileBytes, searchableText, UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { MODEL_FLAGS, modelFrom } from '../flags/model-flags';
import { RULE_FLAGS, rulesFrom } from '../flags/rule-flags';
import { SPAN_FLAGS, type SpanFlags } from '../flags/span-flags';
import { loadTrace } from '../load-trace';
import type { Terminal } from '../terminal';

type Stored = Trace | NonNullable<ReportContent['results']>[number];

const HEAD_BYTES = 4096;

/** A trace file can be too long for one string, and it names its format at once. */
async function formatOf(file: string): Promise<string | undefined> {
  const named = (content: string): string | undefined =>
    /"format"\s*:\s*"rehearsal-(\w+)"/.exec(content)?.[1];
  const head = await text(createReadStream(file, { end: HEAD_BYTES })).catch(() => '');
  return named(head) ?? named(searchableText(await readFileBytes(file)));
}

async function load(file: string, flags: SpanFlags, terminal: Terminal): Promise<Stored> {
  const format = (await isForeignTrace(file)) ? 'trace' : await formatOf(file);
  if (format === 'trace') return await loadTrace(file, flags, terminal);
  if (format === 'scalability') return await ScalabilityResult.load(file);
  if (format === 'mutation') return await MutationResult.load(file);
  const advice = 'A BPMN model goes after --model, and rules after --rules.';
  throw new FileError(`this is not a trace, a scalability result or a mutation result. ${advice}`, { file });
}

export const report = defineCommand({
  name: 'report',
  summary: 'Write the HTML report from stored traces and results',
  arguments: ['<file>', '[file...]'],
  flags: {
    out: {
      type: 'string',
      short: 'o',
      value: 'FILE',
      help: 'Where to write (default: .rehearsal/report.html)',
    },
    title: { type: 'string', value: 'TEXT', help: "The report's heading" },
    model: { type: 'string', value: 'FILE', help: 'A BPMN model to check each trace against' },
    ...MODEL_FLAGS,
    rules: RULE_FLAGS.rules,
    ...SPAN_FLAGS,
    'max-messages': {
      type: 'integer',
      value: 'N',
      help: 'Most messages to show of a trace (default: 10000)',
      knownAs: 'maxMessages',
    },
    mermaid: { type: 'boolean', help: 'Print one trace as a Mermaid diagram instead' },
  },
  details:
    'A file is a trace, OTLP spans, a scalability result or a mutation result. It exits with 0 whatever the verdicts.',
  examples: [
    'report run.jsonl --model market.bpmn --rules market.rules.yaml',
    'report scaling.json mutation.json --out report.html',
    'report run.jsonl --mermaid',
  ],

  async run(files, flags, terminal) {
    const stored: [string, Stored][] = [];
    for (const file of new Set(files)) stored.push([file, await load(file, flags, terminal)]);
    const traces = stored.filter((entry): entry is [string, Trace] => entry[1] instanceof Trace);
    const trace = traces[0]?.[1];

    if (flags.mermaid) {
      if (trace === undefined || stored.length > 1) throw new UsageError('--mermaid takes one trace file.');
      if ((flags.out ?? flags.model ?? flags.rules) !== undefined)
        throw new UsageError('--mermaid only prints the messages, so it takes no --out, --model or --rules.');
      if (trace.incomplete)
        terminal.note(trace.missingSpans ?? 'The trace file was cut off, so messages may be missing.');
      const mermaid = toMermaid(trace);
      terminal.result({ mermaid }, () => mermaid);
      return EXIT.success;
    }
    if (trace === undefined && (flags.model ?? flags.rules) !== undefined)
      throw new UsageError('--model and --rules need a trace file to check.');

    const file = await writeReport(flags.out ?? DEFAULT_REPORT_FILE, {
      title: flags.title,
      traces: Object.fromEntries(traces),
      model: flags.model === undefined ? undefined : await modelFrom(flags.model, flags),
      rules: trace && flags.rules && (await rulesFrom(flags, trace)),
      results: stored.flatMap(([, content]) => (content instanceof Trace ? [] : [content])),
      maxMessages: flags['max-messages'],
    });
    terminal.result({ file }, () => file);
    return EXIT.success;
  },
});
