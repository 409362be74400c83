import { FileError } from '../errors/errors';
import { lazy } from '../runtime/lazy';
import { isPlainObject } from '../values/plain-object';
import { composeAdvice, isComposeContent } from './compose-advice';
import { checkFormatVersion } from './format-version';
import { parseYaml, type ParsedYaml } from './parse-yaml';
import { readTextFile } from './read-text-file';
import { schemaProblems } from './schema-problems';

/** One of our own YAML formats. */
export interface YamlFormat {
  /** A draft-07 JSON Schema. It decides whether the top-level key `version` may be left out. */
  readonly schema: object;
  /** What errors call such a file, such as `rule file`. */
  readonly kind: string;
  /** The newest format version that this release reads. */
  readonly version: number;
  /** Whether a number that would be rounded is kept as its decimal string, as in a message's value. */
  readonly exactNumbers?: boolean;
}

/** Only a program writes more JSON than this, and the YAML parser takes a hundred times as long over it. */
const LONG_TEXT = 100_000;

function parse(text: string, file: string, format: YamlFormat): ParsedYaml {
  const asYaml = lazy(() => parseYaml(text, file, FileError, format));
  if (text.length < LONG_TEXT || format.exactNumbers) return asYaml();
  try {
    const value: unknown = JSON.parse(text);
    return { value, lineOf: (path) => asYaml().lineOf(path), textOf: (path) => asYaml().textOf(path) };
  } catch {
    return asYaml();
  }
}

/** Reads and validates a YAML or JSON file. One error lists every problem, each with its line. */
export async function readYamlFile<Value = unknown>(
  file: string,
  format: YamlFormat,
): Promise<ParsedYaml<Value>> {
  const { value, lineOf, textOf } = parse(await readTextFile(file, 'yaml'), file, format);
  if (value === null || value === undefined) throw new FileError(`this ${format.kind} is empty.`, { file });
  if (isComposeContent(value)) throw new FileError(composeAdvice(file, format.kind), { file });
  if (isPlainObject(value) && 'version' in value) {
    if (typeof value.version === 'string' && /^\d+(\.0+)?$/.test(value.version))
      Object.assign(value, { version: Number(value.version) });
    if (value.version !== format.version)
      checkFormatVersion(value.version, format.version, { file, line: lineOf(['version']) });
  }

  const [first, ...others] = schemaProblems(value, format.schema)
    .map(({ path, text }) => ({ line: lineOf(path), text }))
    .sort((one, other) => one.line - other.line);
  if (!first) return { value: value as Value, lineOf, textOf };
  const lines = [first.text, ...others.map(({ line, text }) => `${file}:${line}: ${text}`)];
  if (others.length > 0) lines.push(`This ${format.kind} has ${others.length + 1} problems.`);
  throw new FileError(lines.join('\n'), { file, line: first.line });
}
