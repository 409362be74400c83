import {
  allowedVerdicts,
  doesScale,
  planExploration,
  runPlan,
  SCALABILITY_OPTION_NAMES,
  type AnyFunction,
  type Plan,
  type ScalabilityOptions,
  type ScalabilityResult,
  type ScaledParameter,
  type ScalesOptions,
} from '@rehearsal/scalability';
import { checkOptionNames, isPlainObject, UsageError, VerificationError } from '@rehearsal/support';
import { runnerFor } from '../runner';
import { notesOn, type SuiteClass } from './method-notes';

/** Lets the explorer's own deadline pass first, since its error has the finished steps. */
const SPARE_TIME = 30_000;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

export interface ScalabilityTestOptions extends Omit<ScalabilityOptions, 'scale'>, ScalesOptions {
  /** One entry for each parameter of the method. With `@Scale` on the parameters, leave it out. */
  readonly scale?: readonly ScaledParameter[] | undefined;
  /** Gets the result before its verdict can fail the test. */
  readonly onResult?: ((result: ScalabilityResult) => unknown) | undefined;
}

export interface TestDecorator {
  (method: (...args: never[]) => unknown, context: { readonly kind: 'method' }): void;
  (prototype: object, key: string | symbol, descriptor: PropertyDescriptor): void;
}

interface Decorated {
  readonly key: string | symbol;
  readonly method: AnyFunction;
}

/** Standard decorators are given (method, context), and legacy ones (prototype, key, descriptor). */
function decoratedBy(target: unknown, second: unknown, descriptor?: PropertyDescriptor): Decorated {
  const context = typeof second === 'object' ? (second as ClassMethodDecoratorContext) : undefined;
  const [key, method] = context ? [context.name, target] : [second as string, descriptor?.value as unknown];
  const isPublicMethod = context
    ? context.kind === 'method' && !context.static && !context.private
    : typeof method === 'function' && typeof target !== 'function';
  if (isPublicMethod) return { key, method: method as AnyFunction };
  throw new UsageError(
    `@ScalabilityTest belongs on a public method that is not static, which ${String(key)} is not.`,
  );
}

function scaleOf(
  { key, method }: Decorated,
  given: ScalabilityTestOptions['scale'],
): readonly ScaledParameter[] {
  const { scale } = notesOn(method);
  if (given !== undefined && scale.length > 0) {
    throw new UsageError(`${String(key)} has both the scale option and @Scale. Keep one.`);
  }
  if (given !== undefined) return given;
  const all = Array.from(
    { length: Math.max(1, method.length, scale.length) },
    (_, position) => scale[position],
  );
  if (all.every((parameter) => parameter !== undefined)) return all;
  throw new UsageError(
    `Parameter ${all.indexOf(undefined) + 1} of ${String(key)} has no initial value. Give scale: [...] to @ScalabilityTest, or @Scale to every parameter. ` +
      'Without experimentalDecorators in tsconfig.json, the compiler drops @Scale.',
  );
}

function planFor(decorated: Decorated, name: string, options: ScalabilityTestOptions): Plan {
  checkOptionNames('@ScalabilityTest', options, [...SCALABILITY_OPTION_NAMES, 'allow', 'onResult']);
  allowedVerdicts(options);
  return planExploration({ ...options, name, scale: scaleOf(decorated, options.scale) }, decorated.method);
}

async function explore(
  plan: Plan,
  instance: object,
  key: string | symbol,
  options: ScalabilityTestOptions,
): Promise<void> {
  const method = Reflect.get(instance, key) as AnyFunction;
  const result = await runPlan(plan, (...args) => Reflect.apply(method, instance, args));
  await options.onResult?.(result);
  const { pass, message } = doesScale(result, { allow: options.allow });
  if (!pass) throw new VerificationError(message());
  plan.report(`\n${message()}\n`);
}

/** A plan that is wrong fails its own test, and leaves the rest of the file to run. */
function timeoutOf(plan: () => Plan): number | undefined {
  try {
    const { steps, stepTimeout } = plan();
    return Math.min(steps.length * stepTimeout + SPARE_TIME, LONGEST_TIMEOUT);
  } catch {
    return undefined;
  }
}

/** Makes a test that runs the method once for each step, and passes if the verdict is `scales`. */
export function ScalabilityTest(options: ScalabilityTestOptions): TestDecorator {
  if (!isPlainObject(options) || Object.hasOwn(options, 'constructor')) {
    throw new UsageError(
      '@ScalabilityTest needs its options, as in @ScalabilityTest({ steps: 5, scale: [20, 1] }).',
    );
  }
  return (target: unknown, second: unknown, descriptor?: PropertyDescriptor) => {
    const runner = runnerFor('@ScalabilityTest', 'use exploreScalability');
    const decorated = decoratedBy(target, second, descriptor);
    const { key, method } = decorated;
    const name = options.name ?? String(key);
    const plan = (): Plan => planFor(decorated, name, options);
    const run = async (suite: SuiteClass | undefined): Promise<void> => {
      if (!suite) throw new UsageError(`The class of ${String(key)} needs the decorator @Suite().`);
      await explore(plan(), new suite(), key, options);
    };

    // The test is made now, so that it can fail if no @Suite() follows. Further subclasses get one each.
    const suites: SuiteClass[] = [];
    const timeout = timeoutOf(plan);
    runner.test(name, () => run(suites[0]), timeout);
    notesOn(method).tests.push((suite) => {
      if (suites.push(suite) > 1) runner.test(`${name} (${suite.name})`, () => run(suite), timeout);
    });
  };
}
