import path from 'node:path';
import {
  loadScenario,
  mutantsIn,
  parseFormula,
  tryOn,
  type RecordedPair,
  type RecorderOptions,
} from '@rehearsal/inference';
import type { Relation, Run } from 'choreo-rehearsal';
import { BUILDINGS, CHANGES } from '../../../../examples/lift/tests/changes';
import { WRITTEN } from '../../../../examples/lift/tests/written-relations';
import { messageRelations } from '../../../../examples/money-transfer/tests/relations/over-messages';
import { publishedRelations } from '../../../../examples/money-transfer/tests/relations/published';
import { ROOT } from '../code-mutants';

/** What some relations did on the held-out pairs. */
export interface Score {
  readonly kills: readonly string[];
  /** Of each relation. */
  readonly falsePositiveRates: readonly number[];
}

export interface Subject {
  /** Its folder under examples/. */
  readonly name: string;
  readonly services: readonly string[];
  readonly mutated: readonly string[];
  readonly recording: Pick<
    RecorderOptions,
    'inputs' | 'execute' | 'transformations' | 'cases' | 'faultyCases'
  >;
  /** Of each search. It is in generations, so that no figure depends on the machine. */
  readonly budget: { readonly populationSize: number; readonly generations: number };
  /** Written relations that are formulas, and so can be tried on the pairs. */
  readonly formulas?: Readonly<Record<string, readonly string[]>>;
  /** Written relations that make their own executions, by the name of their row. */
  readonly live?: Readonly<Record<string, (run: Run) => Relation[]>>;
}

export function scoreOn(
  relations: readonly { transformation: string; expression: string }[],
  pairs: readonly RecordedPair[],
): Score {
  const tried = relations.map(({ transformation, expression }) =>
    tryOn({ transformation, formula: parseFormula(expression) }, pairs),
  );
  return {
    kills: mutantsIn(pairs).filter((mutant) => tried.some(({ kills }) => kills.includes(mutant))),
    falsePositiveRates: tried.map(({ falsePositives, correctPairs }) => falsePositives / correctPairs),
  };
}

const transfer = loadScenario(path.join(ROOT, 'examples/money-transfer/one-transfer.cjs'));

export const SUBJECTS: readonly Subject[] = [
  {
    name: 'lift',
    services: ['dispatcher'],
    mutated: ['lib/simulate'],
    recording: {
      inputs: BUILDINGS,
      execute: (input, run) => run.client('dispatcher').exchange('simulate', input),
      transformations: new Map(Object.entries(CHANGES)) as RecorderOptions['transformations'],
      cases: 1200,
      faultyCases: 60,
    },
    budget: { populationSize: 100, generations: 20 },
    formulas: WRITTEN,
  },
  {
    name: 'money-transfer',
    services: ['accounts', 'transfers', 'view'],
    mutated: ['accounts', 'transfers', 'view'],
    recording: {
      inputs: transfer.inputs ?? [],
      execute: (input, run) => transfer.run?.(input, run),
      transformations: new Map(Object.entries(transfer.transformations ?? {})),
      cases: 300,
      faultyCases: 12,
    },
    // It has many more outputs to search.
    budget: { populationSize: 100, generations: 10 },
    live: { 'Written: the three published': publishedRelations, 'Written: over messages': messageRelations },
  },
];
