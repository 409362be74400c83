import path from 'node:path';
import {
  checkFormatVersion,
  FileError,
  getField,
  jsonLines,
  messageOf,
  readLines,
  replaceFile,
  type Place,
} from '@rehearsal/support';
import { relativePath } from '../relative-path';
import { checkPairs } from './check-pairs';
import { byTransformation, type RecordedPair, type Recording, type Setup } from './recording';

const FORMAT = 'rehearsal-pairs';
const VERSION = 1;

type Form = readonly [test: (value: unknown) => boolean, description: string];
const TEXT: Form = [(value) => typeof value === 'string', 'a string'];
const COUNT: Form = [(value) => Number.isSafeInteger(value) && Number(value) >= 0, 'a whole number'];
const NAMES: Form = [(value) => Array.isArray(value) && value.every(TEXT[0]), 'a list of names'];

function checkFields(object: unknown, forms: Record<string, Form>, place: Place): void {
  for (const [name, [test, description]] of Object.entries(forms)) {
    if (!test(getField(object, name))) throw new FileError(`"${name}" must be ${description}.`, place);
  }
}

function withPaths(setup: Setup, change: (file: string) => string): Setup {
  const { descriptor, scenario } = setup;
  return {
    ...setup,
    descriptor: change(descriptor),
    scenario: scenario && { ...scenario, file: change(scenario.file) },
  };
}

function readHeader(header: unknown, place: Place): Setup {
  if (getField(header, 'format') !== FORMAT)
    throw new FileError(`this is not a file of pairs: it does not start with "format": "${FORMAT}".`, place);
  checkFormatVersion(getField(header, 'version'), VERSION, place);
  const setup = getField(header, 'setup') as Setup;
  checkFields(setup, { descriptor: TEXT, seed: COUNT, faultyCases: COUNT, quietFor: COUNT }, place);
  if (setup.scenario) checkFields(setup.scenario, { file: TEXT, has: NAMES, transformations: NAMES }, place);
  if (setup.call ?? !setup.scenario) checkFields(setup.call, { role: TEXT, operation: TEXT }, place);
  return withPaths(setup, (file) => path.resolve(path.dirname(place.file), file));
}

function parse(text: string, place: Place): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new FileError(`this line is not JSON: ${messageOf(error)}`, place, { cause: error });
  }
}

export async function loadPairs(file: string): Promise<Recording> {
  let setup: Setup | undefined;
  const lines = new Map<RecordedPair, number>();
  for await (const { text, line } of readLines(file)) {
    if (text.trim() === '') continue;
    const place = { file, line };
    const value = parse(text, place);
    if (setup === undefined) {
      setup = readHeader(value, place);
      continue;
    }
    const ofFault = getField(value, 'correct') === false && { mutant: TEXT, changed: NAMES };
    checkFields(value, { case: COUNT, transformation: TEXT, ...ofFault }, place);
    lines.set(value as RecordedPair, line);
  }
  if (setup === undefined) throw new FileError('the file is empty.', { file });
  const pairs = [...lines.keys()];
  for (const group of byTransformation(pairs).values()) {
    const lineOf = (index: number): number | undefined => lines.get(group[index] as RecordedPair);
    const blame = (problem: string, index: number): Error =>
      new FileError(problem, { file, line: lineOf(index) });
    checkPairs(group, blame, (index) => `line ${lineOf(index)}`);
  }
  return { setup, pairs };
}

/** JSON Lines: a header, whose paths are relative to the file, and then a pair on each line. */
export async function savePairs({ setup, pairs }: Recording, file: string): Promise<void> {
  const header = {
    format: FORMAT,
    version: VERSION,
    setup: withPaths(setup, (to) => relativePath(file, to)),
  };
  await replaceFile(file, jsonLines([header, ...pairs]));
}
