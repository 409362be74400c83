import { createRequire } from 'node:module';
import path from 'node:path';
import { types } from 'node:util';
import type { Run } from '@rehearsal/choreography';
import type { FollowUp, SourceInputs } from '@rehearsal/metamorphic';
import {
  checkOptionNames,
  FileError,
  formatValue,
  isPlainObject,
  messageOf,
  UsageError,
} from '@rehearsal/support';
import type { ScenarioOutline } from '../pairs/recording';
import { checkFeatures, type Features } from './measure';

/** What a user's module adds to, or puts in place of, one operation and its contract. */
export interface Scenario {
  readonly inputs?: SourceInputs<unknown> | undefined;
  readonly run?: ((input: unknown, run: Run) => unknown) | undefined;
  readonly transformations?: Readonly<Record<string, FollowUp<unknown, unknown>>> | undefined;
  readonly features?: Features | undefined;
}

function check(exported: object): Scenario {
  const scenario: Scenario = { ...exported };
  checkOptionNames('a scenario', scenario, ['inputs', 'run', 'transformations', 'features']);
  const { run, transformations = {}, features } = scenario;
  if (run !== undefined && typeof run !== 'function')
    throw new UsageError(`run takes a function, not ${formatValue(run, 80)}.`);
  if (
    !isPlainObject(transformations) ||
    !Object.values(transformations).every((one) => typeof one === 'function')
  )
    throw new UsageError(`transformations takes functions by name, not ${formatValue(transformations, 80)}.`);
  checkFeatures(features);
  return scenario;
}

export function loadScenario(file: string): Scenario {
  try {
    const exported = createRequire(path.resolve(file))(path.resolve(file)) as object;
    if (types.isModuleNamespaceObject(exported) && !/\.c?ts$/.test(file))
      throw new UsageError(
        'jest could not load it in the test, since it is an ES module. Use module.exports.',
      );
    return check(exported);
  } catch (error) {
    const [problem = ''] = messageOf(error).split('\nRequire stack');
    throw new FileError(problem, { file }, { cause: error });
  }
}

export function outlineOf(file: string, scenario: Scenario): ScenarioOutline {
  return {
    file: path.resolve(file),
    has: (['inputs', 'run', 'features'] as const).filter((part) => scenario[part] !== undefined),
    transformations: Object.keys(scenario.transformations ?? {}),
  };
}
