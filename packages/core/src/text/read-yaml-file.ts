import { FileError } from '../errors/errors';
import { isPlainObject } from '../values/plain-object';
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

/** Reads and validates a YAML or JSON file. One error lists every problem, each with its line. */
export async function readYamlFile<Value = unknown>(
  file: string,
  format: YamlFormat,
): Promise<ParsedYaml<Value>> {
  const { value, lineOf, textOf } = parseYaml(await readTextFile(file), file, FileError, format);
  if (value === null || value === undefined) throw new FileError(`this ${format.kind} is empty.`, { file });
  if (isPlainObject(value) && 'version' in value) {
    if (typeof value.version === 'string' && /^\d+(\.0+)?$/.test(value.version))
      Object.assign(value, { version: Number(value.version) });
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
