import type { Model } from '@rehearsal/conformance';
import { UsageError } from '@rehearsal/support';
import type { FlagValues } from '../command';
import { loadOptionsOf } from '../flags/contract-flags';
import { hasModelEnding, modelFrom } from '../flags/model-flags';
import { castRoles, readArgument, type NewRole } from './cast-roles';
import { draftSystem } from './compose/draft-system';
import { partsOf } from './compose/system';
import { systemTests } from './compose/system-tests';
import { systemLines, systemNotes } from './compose/system-text';
import { descriptorText } from './descriptor-text';
import { firstCalls } from './first-calls';
import { fromHere } from './from-here';
import type { INIT_FLAGS } from './init-flags';
import { loadContracts } from './load-contracts';
import { Project } from '../project/project';
import { configOf } from '../project/test-runner';
import { REPORTERS, setUpFiles } from './set-up-files';
import { sortSources } from './sort-sources';
import { STARTER_CONTRACT, STARTER_FILE } from './starter-contract';
import { testText } from './test-text';

type Flags = FlagValues<typeof INIT_FLAGS>;

export interface StartedProject {
  readonly written: readonly string[];
  readonly roles: readonly string[];
  readonly notes: readonly string[];
  /** The commands that lead to a green test. */
  readonly next: readonly string[];
}

function modelAmong(sources: readonly string[], flags: Flags): string | undefined {
  const models = sources.filter(hasModelEnding);
  if (flags.model !== undefined || models.length < 2) return flags.model ?? models[0];
  throw new UsageError(`There are several models: ${models.join(', ')}. Choose one with --model FILE.`);
}

/** The participant that begins, unless it is a service itself. */
function testerAmong(roles: readonly NewRole[], model: Model | undefined): string | undefined {
  const first = model?.stepper().enabled[0]?.from;
  return roles.find(
    ({ name, contracts }) =>
      first !== undefined && contracts.length === 0 && model?.roleNamed(name) === first,
  )?.name;
}

function enactOptionsOf(flags: Flags): object | undefined {
  const { allowImportsFrom, importMap } = loadOptionsOf(flags);
  const contracts = {
    ...(allowImportsFrom && { allowImportsFrom }),
    ...(flags['import-map'] && { importMap }),
  };
  return Object.keys(contracts).length > 0 ? { contracts } : undefined;
}

/** Writes nothing until every contract has loaded and been tried. */
export async function startProject(given: readonly string[], flags: Flags): Promise<StartedProject> {
  const { name = 'choreography' } = flags;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(name))
    throw new UsageError(
      `--name becomes a file's name, so it takes letters, digits and dashes, not "${name}".`,
    );
  const project = await Project.open();
  const isTypeScript = flags.typescript ?? (project.dependsOn('ts-jest') && !project.isModule);
  if (isTypeScript && project.isModule)
    throw new UsageError(
      '--typescript sets up ts-jest for CommonJS, but package.json says "type": "module". Leave it out.',
    );
  const descriptor = `${name}.yaml`;
  const test = `test/${name}.test.${isTypeScript ? 'ts' : project.isModule ? 'cjs' : 'js'}`;
  const taken = [descriptor, test].find((file) => project.has(file));
  if (taken)
    throw new UsageError(`${taken} is there already, so nothing was written. Choose another --name.`);

  const { others: sources, compose, passedOver } = await sortSources(given, flags);
  const modelFile = modelAmong(sources, flags);
  const model = modelFile === undefined ? undefined : await modelFrom(modelFile, { diagram: flags.diagram });
  const wanted = sources.filter((source) => !hasModelEnding(source)).map(readArgument);
  const needsStarter = wanted.length === 0 && !compose;
  if (needsStarter && model)
    throw new UsageError(
      `Name a contract for at least one of the model's participants: ${model.participants.join(', ')}.`,
    );
  if (needsStarter) await project.add(STARTER_FILE, STARTER_CONTRACT);

  const { contracts, notes } = await loadContracts(
    needsStarter ? [readArgument(STARTER_FILE)] : wanted,
    flags,
  );
  const roles = castRoles(contracts, model);
  const system = compose && (await draftSystem(compose.project, roles));
  const mocked = system ? system.partners.flatMap(({ role }) => role ?? []) : roles;
  const trials = mocked.length > 0 ? await firstCalls(mocked) : [];

  const modelPlace =
    modelFile === undefined ? undefined : { file: fromHere(modelFile), diagram: flags.diagram };
  const options = enactOptionsOf(flags);
  const jestConfig = configOf(project, 'jest');
  const files: [string, string][] = [
    [
      test,
      testText({
        descriptor: `../${descriptor}`,
        options,
        trials,
        system: system && systemTests(system, isTypeScript),
        hasModel: model !== undefined,
        isTypeScript,
      }),
    ],
    [
      descriptor,
      descriptorText({
        name,
        roles,
        model: modelPlace,
        tester: testerAmong(mocked, model),
        system: system && systemLines(system, compose),
      }),
    ],
    ...setUpFiles(project, isTypeScript),
  ];
  for (const [file, text] of files) await project.add(file, text);

  const strangers = roles.filter(
    (role) => model && role.contracts.length > 0 && model.roleNamed(role.name) === undefined,
  );
  const packages = [
    'choreo-rehearsal',
    'jest',
    ...(isTypeScript ? ['ts-jest', 'typescript', '@types/jest'] : []),
  ];
  const missing = packages
    .filter((one) => !project.dependsOn(one))
    .map((one) => (one === 'typescript' ? 'typescript@6' : one));
  return {
    written: [...(needsStarter ? [STARTER_FILE] : []), ...files.map(([file]) => file)],
    roles: (system ? [...partsOf(system, 'service'), ...system.partners] : roles).map((role) => role.name),
    notes: [
      ...notes,
      ...(system ? systemNotes(system, compose) : []),
      ...(passedOver
        ? [`To run the system in ${passedOver} as well: npx rehearsal init ${passedOver} --name system`]
        : []),
      ...(needsStarter ? [`No contract was named or found, so ${STARTER_FILE} stands in for yours.`] : []),
      ...(jestConfig ? [`${jestConfig} is as you had it. For the report, add: ${REPORTERS}`] : []),
      ...strangers.map(
        (role) => `The model has no participant "${role.name}". If it is one, give the role that name.`,
      ),
      ...trials.flatMap((trial) =>
        'problem' in trial ? [`The test of "${trial.role.name}" is left to do, since ${trial.problem}`] : [],
      ),
    ],
    next: [...(missing.length > 0 ? [`npm install --save-dev ${missing.join(' ')}`] : []), 'npx jest'],
  };
}
