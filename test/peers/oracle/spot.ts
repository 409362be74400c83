import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

/** Spot is GPL software: it is run as a program, and is no dependency. SPOT_PREFIX names an existing installation. */
const prefix = process.env.SPOT_PREFIX ?? path.resolve(__dirname, '../../../node_modules/.cache/spot');
const program = path.join(prefix, 'bin/ltlf2dfa');

export function installSpot(): void {
  if (existsSync(program)) return;
  if (process.env.SPOT_PREFIX !== undefined)
    throw new Error(`SPOT_PREFIX is set, but there is no ${program}.`);
  const installer = ['micromamba', 'mamba', 'conda'].find(
    (name) => spawnSync(name, ['--version']).status === 0,
  );
  if (installer === undefined)
    throw new Error('Installing Spot needs micromamba, mamba or conda. Or set SPOT_PREFIX.');
  execFileSync(installer, [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'spot>=2.14',
  ]);
}

export function spotVersion(): string {
  return /\d+(\.\d+)+/.exec(execFileSync(program, ['--version'], { encoding: 'utf8' }))?.[0] ?? '';
}

/** The minimal automaton of each formula, in the HOA format. */
export function translate(formulas: readonly string[]): string[] {
  const output = execFileSync(program, ['-Ht', '-F', '-'], {
    input: formulas.join('\n'),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const automata = output.split('--END--\n').slice(0, -1);
  if (automata.length !== formulas.length)
    throw new Error(`Spot gave ${automata.length} automata for ${formulas.length} formulas.`);
  return automata;
}
