import {
  FileError,
  isPlainObject,
  nearName,
  parseYaml,
  readTextFile,
  type PlainObject,
} from '@rehearsal/support';
import { Spot, type Step } from './spot';
import type { Variables } from './variables';

const TOP_KEYS = 'version name include services networks volumes secrets configs models'.split(' ');

/** One file as it is written. */
export interface WrittenFile {
  readonly content: PlainObject;
  readonly spot: Spot;
}

/** One file, with its variables filled in. */
export interface ComposeDocument extends WrittenFile {
  /** Where `!reset` or `!override` drops what earlier files said. */
  readonly cleared: readonly (readonly Step[])[];
}

/** Compose's YAML parser reads `010` as 8 and `1_000` as 1000, and keeps all the digits of a long id. */
function wholeNumber(source: string): number | string | undefined {
  if (!/^-?\d[\d_]*$/.test(source)) return undefined;
  const size = BigInt(source.replace(/[-_]/g, '').replace(/^0(?=[0-7]+$)/, '0o'));
  const whole = source.startsWith('-') ? -size : size;
  return size > Number.MAX_SAFE_INTEGER ? String(whole) : Number(whole);
}

export async function readComposeFile(file: string): Promise<WrittenFile> {
  const text = await readTextFile(file, 'yaml');
  const { value, lineOf } = parseYaml(text, file, FileError, {
    tags: ['!reset', '!override'],
    readPlain: wholeNumber,
  });
  const spot = new Spot(file, lineOf);
  if (value !== null && !isPlainObject(value))
    throw spot.error('a Compose file must be a mapping with "services".');
  const content = value ?? {};
  const stray = Object.keys(content).find((key) => !TOP_KEYS.includes(key) && !key.startsWith('x-'));
  if (stray === undefined) return { content, spot };
  const near = nearName(stray, TOP_KEYS);
  const advice = near === undefined ? 'Services stand under "services".' : `Did you mean "${near}"?`;
  throw spot.at(stray).error(`a Compose file has no such key. ${advice}`);
}

export function fillIn({ content, spot }: WrittenFile, variables: Variables): ComposeDocument {
  const cleared: (readonly Step[])[] = [];
  const fill = (value: unknown, at: Spot): unknown => {
    if (typeof value === 'string') return variables.fill(value, (problem) => at.error(problem));
    if (Array.isArray(value))
      return value.map((item, index) => fill(item, at.at(index))).filter((item) => item !== undefined);
    if (!isPlainObject(value)) return value;
    if ('!reset' in value || '!override' in value) {
      cleared.push(at.steps);
      return fill(value['!override'], at);
    }
    const fields = Object.entries(value).map(([key, field]) => [key, fill(field, at.at(key))] as const);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  };
  return { content: spot.mapping(fill(content, spot)), spot, cleared };
}
