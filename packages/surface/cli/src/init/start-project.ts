import type { Model } from '@rehearsal/conformance';
import { UsageError } from '@rehearsal/support';
import type { FlagValues } from '../command';
import { loadOptionsOf } from '../flags/contract-flags';
import { hasModelEnding, modelFrom } from '../flags/model-flags';
import { packageManagerOf } from '../project/package-manager';
import { Project } from '../project/project';
import type { TestRunner } from '../project/test-runner';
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
import { rolesText, typesCommand } from './roles-file';
import { chooseSetUp } from './set-up/choose-set-up';
import { sortSources } from './sort-sources';
import { STARTER_CONTRACT, STARTER_FILE } from './starter-contract';
import { testText } from './test-text';

type Flags = FlagValues<typeof INIT_FLAGS>;

const DEFAULT_NAME = 'choreography';
const IGNORE_FILE = '.rehearsal/.gitignore';

export interface StartedProject {
  readonly runner: TestRunner;
  readonly written: readonly string[];
  readonly roles: readonly string[];
  readonly notes: readonly string[];
  /** The commands that lead to a green test. */
  readonly next: readonly string[];
  /** The command that reruns the tests at each change. */
  readonly watch: string;
  /** The command that brings the roles' types up to date. */
  readonly types: string;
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
  const { name = DEFAULT_NAME } = flags;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(name))
    throw new UsageError(
      `--name becomes a file's name, so it takes letters, digits and dashes, not "${name}".`,
    );
  const project = await Project.open();
  const setUp = await chooseSetUp(project, name, flags);
  const { runner, test, dialect, packages } = setUp;
  const descriptor = `${name}.yaml`;
  const rolesName = name === DEFAULT_NAME ? 'roles' : `${name}-roles`;
  const rolesFile = `test/${rolesName}.${dialect.isTypeScript ? 'ts' : 'd.ts'}`;
  const taken = [descriptor, test, rolesFile].find((file) => project.has(file));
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
  await project.add(
    descriptor,
    descriptorText({
      name,
      roles,
      model: modelPlace,
      tester: testerAmong(mocked, model),
      system: system && systemLines(system, compose),
    }),
  );
  const files: (readonly [string, string])[] = [
    [
      test,
      testText({
        dialect,
        descriptor: `../${descriptor}`,
        roles: `./${rolesName}.js`,
        options: enactOptionsOf(flags),
        trials,
        system: system && systemTests(system),
        hasModel: model !== undefined,
      }),
    ],
    [rolesFile, await rolesText(descriptor, rolesFile, flags)],
    ...setUp.files,
    ...(project.has(IGNORE_FILE) ? [] : [[IGNORE_FILE, '*\n'] as const]),
  ];
  for (const [file, text] of files) await project.add(file, text);

  const strangers = roles.filter(
    (role) => model && role.contracts.length > 0 && model.roleNamed(role.name) === undefined,
  );
  const { add, exec } = packageManagerOf(project);
  return {
    runner,
    written: [...(needsStarter ? [STARTER_FILE] : []), descriptor, ...files.map(([file]) => file)],
    roles: (system ? [...partsOf(system, 'service'), ...system.partners] : roles).map((role) => role.name),
    notes: [
      ...notes,
      ...(system ? systemNotes(system, compose) : []),
      ...(passedOver
        ? [`To run the system in ${passedOver} as well: ${exec} rehearsal init ${passedOver} --name system`]
        : []),
      ...(needsStarter ? [`No contract was named or found, so ${STARTER_FILE} stands in for yours.`] : []),
      ...setUp.notes,
      ...strangers.map(
        (role) => `The model has no participant "${role.name}". If it is one, give the role that name.`,
      ),
      ...trials.flatMap((trial) =>
        'problem' in trial ? [`The test of "${trial.role.name}" is left to do, since ${trial.problem}`] : [],
      ),
    ],
    next: [...(packages.length > 0 ? [`${add} ${packages.join(' ')}`] : []), setUp.run],
    watch: setUp.watch,
    types: `${exec} ${typesCommand(descriptor, rolesFile, flags)}`,
  };
}
