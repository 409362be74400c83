import { workloadNamed, type Workload } from './workload';

/** What a program under programs/ offers to the benchmark that started it. */
export interface Contender {
  /** Where it serves. */
  readonly url?: string;
  /** What it has recorded. Those bytes do not count towards its memory. */
  readonly trace?: Iterable<{ readonly raw: Buffer }>;
  /** Its own share of a batch, which is measured too. */
  work?(): unknown;
  /** Runs between batches, unmeasured. It throws unless `calls` were served as they should be. */
  check?(calls: number): unknown;
}

export type Command =
  { readonly name: 'cpu' | 'work' | 'memory' } | { readonly name: 'check'; readonly calls: number };

async function obey(contender: Contender, command: Command): Promise<number> {
  if (command.name === 'check') await contender.check?.(command.calls);
  if (command.name === 'work') await contender.work?.();
  if (command.name === 'memory') {
    // Buffers are freed a turn after the collection that finds them.
    for (let pass = 0; pass < 3; pass++)
      await new Promise((resolve) => setTimeout(() => resolve(gc?.()), 20));
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return [...(contender.trace ?? [])].reduce((sum, { raw }) => sum - raw.length, heapUsed + arrayBuffers);
  }
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** The body of a program: it starts the contender, says where, and obeys until the benchmark goes. */
export function runContender(
  start: (workload: Workload, ...args: string[]) => Contender | Promise<Contender>,
): void {
  const [label, ...args] = process.argv.slice(2);
  process.on('disconnect', () => process.exit());
  void Promise.resolve(start(workloadNamed(label), ...args)).then((contender) => {
    process.on(
      'message',
      (command: Command) => void obey(contender, command).then((result) => process.send?.(result)),
    );
    process.send?.(contender.url ?? '');
  });
}
