import type { DescMessage } from '@bufbuild/protobuf';
import { suggest } from '@rehearsal/support';
import { setOption } from '../set-option';
import type { OptionHolder, WrittenOption } from '../source-file';
import type { Cursor } from './cursor';

/** Older files still have it, though protobuf has dropped it. */
const DROPPED = 'php_generic_services';

export interface OptionTarget {
  readonly holder: OptionHolder;
  readonly schema: DescMessage;
  readonly scope: string;
}

function parsePath(cursor: Cursor): WrittenOption['path'] {
  const path = [];
  do {
    const isExtension = cursor.take('(');
    const name = isExtension ? cursor.dottedName("an option's name") : cursor.word("an option's name");
    if (isExtension) cursor.expect(')');
    path.push({ name, isExtension });
  } while (cursor.take('.'));
  return path;
}

function parseAggregate(cursor: Cursor): string {
  const { line } = cursor.peek();
  let [value, depth, isJoined] = ['', 0, true];
  do {
    const { kind, text } = cursor.next();
    if (kind === 'end') cursor.fail('the "{" on this line is never closed.', line);
    depth += Number(text === '{') - Number(text === '}');
    value += isJoined || text === '.' || text === '/' ? text : ` ${text}`;
    isJoined = text === '.' || text === '/' || text === '-';
  } while (depth > 0);
  return value;
}

function parseValue(cursor: Cursor): string {
  if (cursor.at('{')) return parseAggregate(cursor);
  const strings = [];
  while (cursor.peek().kind === 'string') strings.push(cursor.next().text);
  if (strings.length > 0) return strings.join(' ');
  const sign = cursor.take('-') ? '-' : '';
  return sign + (cursor.peek().kind === 'number' ? cursor.next().text : cursor.word("the option's value"));
}

function parseOption(cursor: Cursor, target: OptionTarget): void {
  const { line } = cursor.peek();
  const path = parsePath(cursor);
  cursor.expect('=');
  const option = { ...target, path, value: parseValue(cursor), line };
  const name = path[0]?.name ?? '';
  if (path.some(({ isExtension }) => isExtension) || (name === 'features' && option.value.includes('['))) {
    cursor.customOptions.push(option);
    return;
  }
  if (name === DROPPED) return;
  const known = target.schema.fields.map((field) => field.name);
  if (!known.includes(name)) cursor.fail(`there is no option "${name}" here. ${suggest(name, known)}`, line);
  if (name === 'features' && cursor.syntax !== 'editions')
    cursor.fail(`features are for editions, and this file is ${cursor.syntax}.`, line);
  const problem = setOption(option);
  if (problem !== undefined) cursor.fail(problem, line);
}

/** Reads `option name = value;`, if that is next. */
export function takeOption(cursor: Cursor, target: OptionTarget): boolean {
  if (!cursor.take('option')) return false;
  parseOption(cursor, target);
  cursor.expect(';');
  return true;
}

/**
 * Reads `[name = value, …]`, if that is next.
 * @param takeOwn Reads what is written like an option but is none, and says whether it did.
 */
export function takeOptionList(cursor: Cursor, target: OptionTarget, takeOwn?: () => boolean): void {
  if (!cursor.take('[')) return;
  do {
    if (!takeOwn?.()) parseOption(cursor, target);
  } while (cursor.take(','));
  cursor.expect(']');
}
