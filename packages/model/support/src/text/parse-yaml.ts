import type { Document, LineCounter, Pair, YAMLError } from 'yaml';
import { FileError } from '../errors/errors';
import { messageOf } from '../errors/foreign-error';
import { loadDependency } from '../runtime/load-dependency';
import { isDecimalString } from '../values/decimal';

/** The content of a YAML or JSON text, and where its parts stand. */
export interface ParsedYaml<Value = unknown> {
  readonly value: Value;
  /** The line of the key or item at `path`; for one that is absent, the line of its nearest parent. */
  readonly lineOf: (path: readonly (string | number)[]) => number;
  /** A single value as it is written, such as `1.10` or `007`, for where text is meant. */
  readonly textOf: (path: readonly (string | number)[]) => string | undefined;
}

const MOST_ALIAS_USES = 10_000;

function yaml(): typeof import('yaml') {
  return loadDependency('yaml');
}

/** What pasted or hasty text brings along, of which the parser's own message says nothing. */
const STRAYS: readonly (readonly [RegExp, string])[] = [
  [/^\s*```/, ' Remove the Markdown fence around it.'],
  [/^\s*\/[/*]/, ' A comment starts with #, not with // or /*.'],
  [/^[^\n]*\u00A0/, ' The line has a no-break space; make it an ordinary one.'],
  [/^[^\n[]*\[[^\n"']*[/$]\{/, ' Put quotes around a text with braces in a list.'],
];

function describeProblem(problem: YAMLError, text: string): string {
  if (problem.code === 'MULTIPLE_DOCS') return 'this file holds several YAML documents. Keep one.';
  const fromLine = text.slice(text.lastIndexOf('\n', problem.pos[0]) + 1);
  const hint = STRAYS.find(([stray]) => stray.test(fromLine))?.[1] ?? '';
  if (problem.code !== 'DUPLICATE_KEY') return `this is not valid YAML or JSON: ${problem.message}.${hint}`;
  const key = /^[^:\n]*/.exec(text.slice(problem.pos[0]))?.[0].replace(/["']/g, '').trim();
  return `the key "${key}" is given twice. Keep one.`;
}

function findPair(document: Document, node: unknown, key: string): Pair | undefined {
  const { isAlias, isMap, isScalar, isSeq } = yaml();
  if (isAlias(node)) return findPair(document, node.resolve(document), key);
  if (isSeq(node)) return node.items.map((item) => findPair(document, item, key)).find(Boolean);
  if (!isMap(node)) return undefined;
  const own = node.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key);
  const merged = node.items.find((pair) => isScalar(pair.key) && pair.key.source === '<<');
  return own ?? findPair(document, merged?.value, key);
}

function offsetOf(document: Document, path: readonly (string | number)[]): number {
  const { isAlias, isNode, isSeq } = yaml();
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isSeq(node) ? undefined : findPair(document, node, String(step));
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}

function textAt(document: Document, path: readonly (string | number)[]): string | undefined {
  const { isAlias, isScalar, isSeq } = yaml();
  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  const found = path.reduce<unknown>(
    (node, step) =>
      resolved(isSeq(node) ? node.items[Number(step)] : findPair(document, node, String(step))?.value),
    document.contents,
  );
  return isScalar(found) ? found.source : undefined;
}

function findBadAlias(document: Document): { problem: string; offset: number } | undefined {
  let bad: { problem: string; offset: number } | undefined;
  const anchors = new Map<string, unknown>();
  yaml().visit(document, {
    Value(_key, node) {
      if (node.anchor !== undefined) anchors.set(node.anchor, node);
    },
    Alias(_key, { source, range }, ancestors) {
      const target = anchors.get(source);
      if (target !== undefined && !ancestors.some((ancestor) => ancestor === target)) return;
      const why = target
        ? 'stands inside its own anchor.'
        : 'has no anchor before it. Quote it if it is text.';
      bad ??= { problem: `the alias *${source} ${why}`, offset: range?.[0] ?? 0 };
    },
  });
  return bad;
}

function keepExactNumbers(document: Document): void {
  yaml().visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'number' && isDecimalString(node.source)) node.value = node.source;
    },
  });
}

function keepTags(document: Document, tags: readonly string[]): void {
  const { Pair, Scalar, visit, YAMLMap } = yaml();
  visit(document, {
    Value(_key, node) {
      if (node.tag === undefined || !tags.includes(node.tag)) return undefined;
      const wrapper = Object.assign(new YAMLMap(), { anchor: node.anchor, range: node.range });
      wrapper.add(new Pair(new Scalar(node.tag), node));
      Object.assign(node, { tag: undefined, anchor: undefined });
      return wrapper;
    },
  });
}

function rereadPlainValues(document: Document, read: (source: string) => unknown): void {
  yaml().visit(document, {
    Scalar(key, node) {
      if (key !== 'key' && node.type === 'PLAIN' && node.tag === undefined)
        node.value = read(node.source ?? '') ?? node.value;
    },
  });
}

interface YamlOptions {
  /** Whether a number that would be rounded is kept as its decimal string. */
  readonly exactNumbers?: boolean;
  /** A value with one of these tags is given as a mapping of the tag to it, such as `{ '!reset': [] }`. */
  readonly tags?: readonly string[];
  /** For a dialect: the meaning of a value with no quotes and no tag, where it is not YAML 1.2's. */
  readonly readPlain?: (source: string) => unknown;
}

/** Parses YAML, and so JSON too. Fails with a `Failure` that names the file and the line. */
export function parseYaml(
  text: string,
  file: string,
  Failure: typeof FileError = FileError,
  { exactNumbers, tags, readPlain }: YamlOptions = {},
): ParsedYaml {
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const lineCounter: LineCounter = new (yaml().LineCounter)();
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const options = { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' } as const;
  const document = yaml().parseDocument(source, options);

  const [problem] = document.errors;
  if (problem) throw new Failure(describeProblem(problem, source), { file, line: lineAt(problem.pos[0]) });
  const badAlias = source.includes('*') ? findBadAlias(document) : undefined;
  if (badAlias) throw new Failure(badAlias.problem, { file, line: lineAt(badAlias.offset) });

  if (exactNumbers) keepExactNumbers(document);
  if (tags) keepTags(document, tags);
  if (readPlain) rereadPlainValues(document, readPlain);

  try {
    const value: unknown = document.toJS({ maxAliasCount: MOST_ALIAS_USES });
    return {
      value,
      lineOf: (path) => lineAt(offsetOf(document, path)),
      textOf: (path) => textAt(document, path),
    };
  } catch (error) {
    const why = /excessive alias/i.test(messageOf(error))
      ? `its aliases expand more than ${MOST_ALIAS_USES} times. Nest them less deeply.`
      : `this is not valid YAML: ${messageOf(error)}.`;
    throw new Failure(why, { file }, { cause: error });
  }
}
