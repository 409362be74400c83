import path from 'node:path';
import { Choreography, type Run } from '@rehearsal/choreography';
import type { FollowUp, SourceInputs } from '@rehearsal/metamorphic';
import { injectMutant } from '@rehearsal/mutation';
import { checkCount, plural, UsageError } from '@rehearsal/support';
import type { Recording } from '../pairs/recording';
import { drawCases } from './draw-cases';
import { findCall } from './find-call';
import type { Margin } from './label-pairs';
import { Recorder } from './recorder';
import { loadScenario, outlineOf, type Scenario } from './scenario';
import { parseTemplate, templatesFor, transformationOf } from './templates';

const MOST_TEMPLATES = 12;

export interface RecordOptions {
  readonly descriptor: string;
  readonly operation?: string | undefined;
  readonly scenario?: string | undefined;
  /** Templates, or names in the scenario. Default: all of the scenario's, or else the templates that fit. */
  readonly transformations?: readonly string[] | undefined;
  /** Descriptors of faulty builds. With any, message mutants are not used unless `messageMutants` asks for them. */
  readonly faulty?: readonly string[] | undefined;
  readonly messageMutants?: boolean | undefined;
  readonly cases?: number | undefined;
  readonly faultyCases?: number | undefined;
  readonly seed?: number | undefined;
  readonly quietFor?: number | undefined;
  readonly timeout?: number | undefined;
  readonly margin: Margin;
  readonly signal?: AbortSignal | undefined;
  readonly note: (text: string) => void;
}

async function chooseTransformations(
  options: RecordOptions,
  { transformations = {} }: Scenario,
  inputs: SourceInputs<unknown>,
): Promise<Map<string, FollowUp<unknown, unknown>>> {
  const own = new Map(Object.entries(transformations));
  let names = options.transformations ?? [...own.keys()];
  if (names.length === 0) {
    const fitting = templatesFor((await drawCases(inputs, 50, options.seed ?? 1)).map(({ input }) => input));
    if (fitting.length === 0)
      throw new UsageError(
        'No template fits: the inputs have no number, Boolean or list. Give a transformation in a scenario.',
      );
    names = fitting.slice(0, MOST_TEMPLATES);
    options.note(`Trying ${names.join('  ')}`);
    if (fitting.length > names.length) options.note(`Not trying ${fitting.slice(names.length).join('  ')}`);
  }
  const named = (name: string): FollowUp<unknown, unknown> =>
    own.get(name) ?? transformationOf(parseTemplate(name, [...own.keys()]));
  return new Map(names.map((name) => [name, named(name)]));
}

async function recordMessageMutants(
  recorder: Recorder,
  run: Run,
  { signal, note }: RecordOptions,
): Promise<void> {
  const mutants = [...recorder.messageMutants.values()];
  for (const [index, mutant] of mutants.entries()) {
    if (signal?.aborted) return;
    note(`Mutant ${index + 1} of ${mutants.length}: ${mutant.id}`);
    const injection = injectMutant(run, mutant);
    await recorder.recordFaulty(run, mutant.id).finally(() => injection.remove());
  }
}

/** Enacts the choreography, and records correct pairs and incorrect ones. A signal leaves those recorded so far. */
export async function recordChoreography(options: RecordOptions): Promise<Recording> {
  const { descriptor, faulty = [], cases = 400, seed = 1, timeout = 2000, margin, signal, note } = options;
  const faultyCases = Math.min(
    checkCount('cases', cases),
    checkCount('faultyCases', options.faultyCases ?? 30),
  );
  const scenario = options.scenario === undefined ? {} : loadScenario(options.scenario);
  const choreography = await Choreography.load(descriptor);
  const builds = await Promise.all(
    faulty.map(async (file) => ({ file, build: await Choreography.load(file) })),
  );

  await using run = await choreography.enact();
  const found = options.operation === undefined ? undefined : findCall(run, options.operation);
  const call = found && { role: found.role, operation: found.operation.name, broker: found.broker };
  const inputs = scenario.inputs ?? found?.operation;
  // A fault often leaves a call hanging. The system as it is gets all the time that it needs.
  let limits = {};
  const execute =
    scenario.run ??
    (call &&
      (async (input: unknown, on: Run) =>
        call.broker === undefined
          ? on.client(call.role).with(limits).exchange(call.operation, input)
          : void (await on.broker(call.broker ?? undefined).publish(call.operation, input))));
  if (!inputs || !execute)
    throw new UsageError('Name an operation, or give a scenario that has both "inputs" and "run".');
  const transformations = await chooseTransformations(options, scenario, inputs);
  const { features } = scenario;
  const recorder = new Recorder({
    inputs,
    execute,
    transformations,
    features,
    cases,
    faultyCases,
    seed,
    quietFor: options.quietFor,
    margin,
    signal,
  });

  await recorder.recordCorrect(run, (done, total) => done % 100 === 0 && note(`Case ${done} of ${total}`));
  const skipped = [...recorder.skipped].filter(([, count]) => count > cases / 4);
  for (const [reason, count] of skipped) note(`Skipped ${plural(count, 'case')} of ${reason}`);
  if (recorder.unsteady.size > 0)
    note(
      `Left out, since they vary from run to run by more than the margin: ${[...recorder.unsteady].join(', ')}`,
    );
  limits = { timeout };
  if (options.messageMutants ?? builds.length === 0) await recordMessageMutants(recorder, run, options);
  await run.stop();
  for (const { file, build } of builds) {
    if (signal?.aborted) break;
    note(`Faulty build: ${file}`);
    await using faultyRun = await build.enact();
    await recorder.recordFaulty(faultyRun, file);
  }
  const outline = options.scenario === undefined ? undefined : outlineOf(options.scenario, scenario);
  // In the written test, 0 would say that there is no silence to listen for.
  const quietFor = Math.max(recorder.wait, options.quietFor ?? 1);
  return {
    setup: { descriptor: path.resolve(descriptor), call, scenario: outline, seed, faultyCases, quietFor },
    pairs: recorder.pairs,
  };
}
