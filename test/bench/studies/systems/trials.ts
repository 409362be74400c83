import type { Relation, Run } from 'choreo-rehearsal';
import type { Subject } from './subjects';

export interface Outcome {
  /** Why it failed, if it did. */
  readonly alarm: string | undefined;
  readonly executions: number;
}

/** One random test, or one case of a relation. It starts from a reset, so it needs no other. */
export interface Trial {
  readonly name: string;
  attempt(): Promise<Outcome>;
}

/** Each column's trials, without end. Relations take turns. */
export type Column = (index: number) => Trial;

export const COLUMN_NAMES = ['oracle', 'seven', 'all'] as const;

export type ColumnName = (typeof COLUMN_NAMES)[number];

function inTurn(run: Run, relations: readonly Relation[]): Column {
  return (index) => {
    const claim = relations[index % relations.length] as Relation;
    const seed = Math.floor(index / relations.length) + 1;
    return {
      name: `${claim.name}, seed ${seed}`,
      async attempt() {
        await run.reset();
        const { verdict, message, executions } = await claim.check({ runs: 1, seed, maxShrinks: 0 });
        return { alarm: verdict === 'violated' ? message : undefined, executions };
      },
    };
  };
}

export function columnsOf(
  { oracle, published, overMessages }: Subject,
  run: Run,
): Record<ColumnName, Column> {
  return {
    oracle: (index) => ({
      name: `the oracle, seed ${index + 1}`,
      async attempt() {
        await run.reset();
        const alarm = await oracle(run, index + 1).then(() => undefined, String);
        return { alarm, executions: 1 };
      },
    }),
    seven: inTurn(run, published(run)),
    all: inTurn(run, [...overMessages(run), ...published(run)]),
  };
}
