import { existsSync } from 'node:fs';
import { inspect } from 'node:util';
import { FileError, replaceFile } from '@rehearsal/support';
import type { Setup } from '../pairs/recording';
import { parseTemplate } from '../recording/templates';
import { relativePath } from '../relative-path';
import { evidenceFor } from './describe-proposal';
import type { ProposedRelation } from './propose-relations';

const literal = (value: unknown): string => inspect(value, { maxStringLength: null, breakLength: Infinity });
const comment = (text: string): string => `// ${text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}`;

/** What the test file must suit. */
export interface TestProject {
  readonly runner: 'jest' | 'vitest' | 'node:test';
  /** Whether Node takes its `.js` files for ES modules. */
  readonly isModule: boolean;
}

/** Before the work starts, since a file that a person has reviewed must not be lost. */
export function checkTestFile(file: string, mayReplace: boolean, { runner }: TestProject): void {
  if (!/\.(?:c?js|ts)$/.test(file))
    throw new FileError('a test file must end in .js, .cjs or .ts.', { file });
  if (runner === 'vitest' && file.endsWith('.cjs'))
    throw new FileError('vitest runs no .cjs file. Give a .js or a .ts file.', { file });
  if (!mayReplace && existsSync(file))
    throw new FileError('it exists already. Choose another name with --out, or replace it with --force.', {
      file,
    });
}

/** The code that gives the operation's contract, and the function that calls it or publishes its event. */
function callCode({ call, scenario }: Setup, imported: Set<string>): { contract: string; run: string } {
  const [role, operation] = [literal(call?.role), literal(call?.operation)];
  if (call?.broker === undefined) {
    const client = `run.client(${role})`;
    return { contract: `${client}.contract()`, run: `(input) => ${client}.exchange(${operation}, input)` };
  }
  if (!scenario?.has.includes('inputs')) imported.add('Choreography').add('loadContract');
  const broker = `run.broker(${call.broker === null ? '' : literal(call.broker)})`;
  return {
    contract: `loadContract(String((await Choreography.load(DESCRIPTOR)).role(${role}).eventContract))`,
    run: `async (input) => void (await ${broker}.publish(${operation}, input))`,
  };
}

function systemLines(setup: Setup, imported: Set<string>): string[] {
  const { call, scenario, quietFor } = setup;
  const { contract, run } = callCode(setup, imported);
  return [
    scenario?.has.includes('inputs')
      ? 'source: scenario.inputs,'
      : `source: async () => (await ${contract}).operation(${literal(call?.operation)}),`,
    'reset: () => run.reset(),',
    scenario?.has.includes('run') ? 'run: (input) => scenario.run(input, run),' : `run: ${run},`,
    'observe: run,',
    `settle: { quietFor: ${literal(quietFor)} },`,
  ];
}

function testLines(
  relation: ProposedRelation,
  number: number,
  setup: Setup,
  imported: Set<string>,
  { runner }: TestProject,
): string[] {
  const { transformation, expression } = relation;
  const template = setup.scenario?.transformations.includes(transformation)
    ? undefined
    : parseTemplate(transformation);
  if (template) imported.add(template.factory);
  const followUp = template
    ? `${template.factory}(${template.args.map(literal).join(', ')})`
    : `scenario.transformations[${literal(transformation)}]`;
  const features = setup.scenario?.has.includes('features') ? ', { features: scenario.features }' : '';
  const [output = ''] = expression.replace(/^followUp\.output\.?/, '').split(/ [<>=]= /);
  const name = literal(`${number}. ${output} under ${transformation}`);
  return [
    '',
    ...evidenceFor(relation).map(comment),
    `test(${name}, ${runner === 'node:test' ? '{ timeout: TIMEOUT }, ' : ''}async () => {`,
    '  const inferred = relation({',
    `    name: ${name},`,
    ...systemLines(setup, imported).map((line) => `    ${line}`),
    `    followUp: ${followUp},`,
    `    expect: formula(${literal(expression)}${features}),`,
    '  });',
    '',
    '  await expect(inferred).toHold(CASES);',
    runner === 'node:test' ? '});' : '}, TIMEOUT);',
  ];
}

/** Pairs of what to load and from where. */
const RUNNER_IMPORTS: Record<TestProject['runner'], [string, string][]> = {
  jest: [['{ useChoreography }', 'choreo-rehearsal/jest']],
  vitest: [
    ['{ useChoreography }', 'choreo-rehearsal/vitest'],
    ['{ expect, test }', 'vitest'],
  ],
  'node:test': [
    ['{ expect, useChoreography }', 'choreo-rehearsal/node-test'],
    ['{ test }', 'node:test'],
  ],
};

/** TypeScript if the name asks for it, and otherwise the kind of module that the runner takes. */
export async function writeTestFile(
  file: string,
  relations: readonly ProposedRelation[],
  setup: Setup,
  project: TestProject,
): Promise<void> {
  const { runner } = project;
  const isModule =
    runner === 'vitest' || (runner === 'node:test' && project.isModule && !file.endsWith('.cjs'));
  const isTypeScript = file.endsWith('.ts');
  const load = (what: string, from: string): string =>
    isTypeScript
      ? `import ${what.startsWith('{') ? what : `* as ${what}`} from ${literal(from.replace(/\.ts$/, ''))};`
      : isModule
        ? `import ${what} from ${literal(from)};`
        : `const ${what} = require(${literal(from)});`;
  const imported = new Set(['formula', 'relation']);
  const tests = relations.flatMap((relation, index) =>
    testLines(relation, index + 1, setup, imported, project),
  );
  const lines = [
    '// Written by `rehearsal infer`. These relations describe what the system does today, bugs included.',
    '// Review each one, and keep those that say what it should do.',
    load('path', 'node:path'),
    load(`{ ${[...imported].sort().join(', ')} }`, 'choreo-rehearsal'),
    ...RUNNER_IMPORTS[runner].map(([what, from]) => load(what, from)),
    ...(setup.scenario ? [load('scenario', relativePath(file, setup.scenario.file))] : []),
    '',
    `const DESCRIPTOR = path.resolve(${isModule ? 'import.meta.dirname' : '__dirname'}, ${literal(relativePath(file, setup.descriptor))});`,
    'const run = useChoreography(DESCRIPTOR);',
    '// The cases that were run under each fault. Another seed tries new inputs.',
    `const CASES = { runs: ${literal(setup.faultyCases)}, seed: ${literal(setup.seed)} };`,
    'const TIMEOUT = 300_000;',
    ...tests,
  ];
  await replaceFile(file, `${lines.join('\n')}\n`);
}
