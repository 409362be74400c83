import { directly, throughBroker, type OpenRoute } from './route';

const { DIFFERENTIAL_SEED, DIFFERENTIAL_RUNS, DIFFERENTIAL_SHRINK, DIFFERENTIAL_CONTROL } = process.env;

interface Routes<Way> {
  readonly direct: Way;
  /** By the words that name each in a complaint. */
  readonly tested: Readonly<Record<string, Way>>;
}

const USUAL_ROUTES: Routes<OpenRoute> = { direct: directly, tested: { 'Through a Broker': throughBroker() } };

/** Shrinking runs a program hundreds of times. */
export const TIME_LIMIT = DIFFERENTIAL_SHRINK === 'yes' ? 900_000 : 120_000;

export interface Subject<Action, Way = OpenRoute> {
  /** Default: to the broker of this jest project, directly and through a `Broker`. */
  readonly routes?: Routes<Way>;
  generate(seed: number): Action[];
  /**
   * Notes in `seen` what the clients saw at each step, and throws if the program cannot go on. The second run gets what
   * the first saw, to know what to wait for.
   */
  run(program: readonly Action[], route: Way, seen: unknown[], first?: unknown[]): Promise<void>;
}

export function seeds(runs: number): number[] {
  const length = Number(DIFFERENTIAL_RUNS ?? runs);
  return Array.from({ length }, (_, place) => Number(DIFFERENTIAL_SEED ?? 1) + place);
}

async function observe<Action, Way>(
  subject: Subject<Action, Way>,
  program: readonly Action[],
  route: Way,
  first?: unknown[],
) {
  const seen: unknown[] = [];
  const failure = await subject.run(program, route, seen, first).then(
    () => undefined,
    (error: Error) => `After ${seen.length} steps: ${error.message}`,
  );
  return { seen, failure };
}

/** The first way in which the program goes otherwise by `route`, or by each tested route, than it does directly. */
export async function differenceIn<Action, Way>(
  subject: Subject<Action, Way>,
  program: readonly Action[],
  route?: Way,
): Promise<string | undefined> {
  const routes = subject.routes ?? (USUAL_ROUTES as Routes<Way>);
  const direct = await observe(subject, program, routes.direct);
  if (direct.failure) return `The test's model is wrong, for the direct run failed. ${direct.failure}`;
  // The control runs each program directly twice, to show that programs do not differ from themselves.
  const usual = DIFFERENTIAL_CONTROL === 'yes' ? { 'Directly again': routes.direct } : routes.tested;
  const differences = await Promise.all(
    Object.entries(route ? { 'By the given route': route } : usual).map(async ([name, way]) => {
      const { seen, failure } = await observe(subject, program, way, direct.seen);
      try {
        for (const [step, one] of seen.entries()) expect(one).toEqual(direct.seen[step]);
      } catch (error) {
        return `${name}, the clients saw something else than they do directly. ${(error as Error).message}`;
      }
      return failure && `${name}: ${failure}`;
    }),
  );
  return differences.filter(Boolean).join('\n\n') || undefined;
}

/** Leaves out ever smaller stretches, for as long as some difference remains. */
async function shrink<Action, Way>(subject: Subject<Action, Way>, program: Action[], difference: string) {
  for (let stretch = program.length >> 1; stretch > 0; stretch >>= 1) {
    for (let end = program.length; end > 0; end -= stretch) {
      const shorter = [...program.slice(0, Math.max(0, end - stretch)), ...program.slice(end)];
      const found = await differenceIn(subject, shorter);
      if (found) [program, difference] = [shorter, found];
    }
  }
  return { program, difference };
}

export async function expectNoDifference<Action, Way>(
  subject: Subject<Action, Way>,
  seed: number,
): Promise<void> {
  let program = subject.generate(seed);
  let difference = await differenceIn(subject, program);
  if (difference === undefined) return;
  if (DIFFERENTIAL_SHRINK === 'yes') ({ program, difference } = await shrink(subject, program, difference));
  const listing = program.map((action, place) => `${place} ${JSON.stringify(action)}`).join('\n');
  throw new Error(
    `${difference}\n\nRepeat it with DIFFERENTIAL_SEED=${seed} DIFFERENTIAL_RUNS=1, and shorten it with ` +
      `DIFFERENTIAL_SHRINK=yes. The program:\n${listing}`,
  );
}
