import { Trace, UsageError } from '@rehearsal/core';
import { defineCommand, EXIT } from '../command';
import { MODEL_FLAGS, modelFrom } from '../flags/model-flags';

/** One thing that the trace was checked against. `name` is its key in the JSON. */
interface Outcome {
  readonly name: string;
  readonly passed: boolean;
  readonly data: unknown;
  readonly text: string;
}

export const check = defineCommand({
  name: 'check',
  summary: 'Check a stored trace against a BPMN model',
  arguments: ['<trace>'],
  flags: {
    model: { type: 'string', value: 'FILE', help: 'A BPMN model that each conversation must follow' },
    ...MODEL_FLAGS,
    coverage: { type: 'boolean', help: "List the model's tasks and branches that the trace does not reach" },
  },
  examples: [
    'check run.jsonl --model market.bpmn',
    'check run.jsonl --model market.bpmn --role "Web Shop=store"',
  ],

  async run([file], flags, terminal) {
    const trace = await Trace.load(file);
    const outcomes: Outcome[] = [];
    if (flags.model !== undefined) {
      const result = (await modelFrom(flags.model, flags)).check(trace);
      const text = [result, ...(flags.coverage ? [result.coverage] : [])].join('\n\n');
      outcomes.push({ name: 'model', passed: result.passed, data: result, text });
    }
    if (outcomes.length === 0)
      throw new UsageError('Say what to check the trace against, with --model FILE.');

    const passed = outcomes.every((outcome) => outcome.passed);
    const results = Object.fromEntries(outcomes.map(({ name, data }) => [name, data]));
    terminal.result({ passed, ...results }, () => outcomes.map(({ text }) => text).join('\n\n'));
    return passed ? EXIT.success : EXIT.failedCheck;
  },
});
