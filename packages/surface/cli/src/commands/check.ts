import type { Trace } from '@rehearsal/core';
import { isAcceptable, summariseRuleResult } from '@rehearsal/rules';
import { plural, UsageError } from '@rehearsal/support';
import { defineCommand, EXIT, type FlagValues } from '../command';
import { MODEL_FLAGS, modelFrom } from '../flags/model-flags';
import { RULE_FLAGS, rulesFrom } from '../flags/rule-flags';
import { SPAN_FLAGS } from '../flags/span-flags';
import { loadTrace } from '../load-trace';

/** One thing that the trace was checked against. `name` is its key in the JSON. */
interface Outcome {
  readonly name: string;
  readonly passed: boolean;
  readonly data: unknown;
  readonly text: string;
}

async function checkRules(trace: Trace, flags: FlagValues<typeof RULE_FLAGS>): Promise<Outcome> {
  const results = (await rulesFrom(flags, trace)).map((rule) => rule.check(trace));
  const failed = results.filter(
    ({ verdict }) => !isAcceptable(verdict, { allowVacuous: flags['allow-vacuous'] }),
  );
  const lines = [
    ...results.map((result) =>
      failed.includes(result) ? `${result.message}\n` : result.message.split('\n')[0],
    ),
    `${results.length - failed.length} of ${plural(results.length, 'rule')} passed.`,
    ...(failed.some(({ verdict }) => verdict === 'vacuous')
      ? ['To let a vacuous rule pass, add --allow-vacuous.']
      : []),
    ...(trace.truncated ? ['The trace file was cut off, so the check fails.'] : []),
    ...(trace.missingSpans === undefined ? [] : [`${trace.missingSpans} So the check fails.`]),
    ...(trace.length === 0 ? ['The trace has no messages, which proves nothing, so the check fails.'] : []),
  ];
  const passed = failed.length === 0 && !trace.incomplete && trace.length > 0;
  return { name: 'rules', passed, data: results.map(summariseRuleResult), text: lines.join('\n') };
}

/** Such a flag would do nothing, while its user believed that it had. */
function refuseWithout(needed: string, dependants: readonly string[], flags: object): void {
  const given = dependants.find((name) => name in flags);
  if (given !== undefined && !(needed in flags)) throw new UsageError(`--${given} needs --${needed}.`);
}

export const check = defineCommand({
  name: 'check',
  summary: 'Check a stored trace against a BPMN model and rules',
  arguments: ['<trace>'],
  flags: {
    model: { type: 'string', value: 'FILE', help: 'A BPMN model that each conversation must follow' },
    ...MODEL_FLAGS,
    coverage: { type: 'boolean', help: "List the model's tasks and branches that the trace does not reach" },
    ...RULE_FLAGS,
    ...SPAN_FLAGS,
  },
  details: 'The trace is a file of ours, or OpenTelemetry spans as OTLP.',
  examples: [
    'check run.jsonl --model market.bpmn',
    'check run.jsonl --model market.bpmn --role "Web Shop=store"',
    'check run.jsonl --rules market.rules.yaml',
    'check spans.json --model market.bpmn --service shop-api=shop --openapi bank=bank.yaml',
  ],

  async run([file], flags, terminal) {
    refuseWithout('model', [...Object.keys(MODEL_FLAGS), 'coverage'], flags);
    refuseWithout('rules', Object.keys(RULE_FLAGS), flags);
    const trace = await loadTrace(file, flags, terminal);
    const outcomes: Outcome[] = [];
    if (flags.model !== undefined) {
      const result = (await modelFrom(flags.model, flags)).check(trace);
      const text = [result, ...(flags.coverage ? [result.coverage] : [])].join('\n\n');
      outcomes.push({ name: 'model', passed: result.passed, data: result, text });
    }
    if (flags.rules !== undefined) outcomes.push(await checkRules(trace, flags));
    if (outcomes.length === 0)
      throw new UsageError('Say what to check the trace against, with --model FILE or --rules FILE.');

    const passed = outcomes.every((outcome) => outcome.passed);
    const results = Object.fromEntries(outcomes.map(({ name, data }) => [name, data]));
    terminal.result({ passed, ...results }, () => outcomes.map(({ text }) => text).join('\n\n'));
    if (trace.gaps.some(({ conversation }) => conversation !== undefined))
      terminal.note('To check only the conversations that lack no span, add --whole-conversations.');
    return passed ? EXIT.success : EXIT.failedCheck;
  },
});
