import type * as Regexpp from '@eslint-community/regexpp';
import type { AST } from '@eslint-community/regexpp';
import { loadDependency } from '@rehearsal/support';
import { times, type Range } from '../content-model';
import { charactersMatching } from './characters';
import type { Choices } from './choices';

type Node = AST.Pattern | AST.Alternative | AST.Element;

const TREES = new WeakMap<RegExp, AST.Pattern>();
const ALPHABETS = new WeakMap<Node, Map<string, string[]>>();

function treeOf(pattern: RegExp): AST.Pattern {
  const tree =
    TREES.get(pattern) ??
    loadDependency<typeof Regexpp>('@eslint-community/regexpp').parseRegExpLiteral(pattern).pattern;
  TREES.set(pattern, tree);
  return tree;
}

function lengthsOf(node: Node): Range {
  switch (node.type) {
    case 'Assertion':
    case 'Backreference':
      return [0, 0];
    case 'Quantifier': {
      const [least, most] = lengthsOf(node.element);
      return [times(node.min, least), times(node.max, most)];
    }
    case 'Alternative':
      return node.elements.map(lengthsOf).reduce(([a, b], [c, d]) => [a + c, b + d], [0, 0]);
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup':
      return node.alternatives.map(lengthsOf).reduce(([a, b], [c, d]) => [Math.min(a, c), Math.max(b, d)]);
    default:
      return [1, 1];
  }
}

export interface TextOptions {
  /** The length to aim for, in characters. */
  readonly lengths: Range;
  /** Whether to use punctuation and other scripts where letters and digits would do. */
  readonly varied: boolean;
  /** How many repeats to add at most where the pattern leaves it open, and at least. */
  readonly repeats: Range;
}

/** Walks a pattern's syntax tree, giving each part its share of the wanted length. */
class TextWriter {
  readonly #captured = new Map<Node, string>();
  /** Negative lookaheads before the next character; XML Schema's class subtraction is written so. */
  #excluded: string[] = [];

  constructor(
    readonly flags: string,
    readonly options: TextOptions,
  ) {}

  write(node: Node, lengths: Range, choices: Choices): string {
    switch (node.type) {
      case 'Assertion':
        if (node.kind === 'lookahead' && node.negate && !/\\[1-9k]/.test(node.raw))
          this.#excluded.push(node.raw);
        return '';
      case 'Backreference':
        return this.#captured.get([node.resolved].flat()[0] as Node) ?? '';
      case 'Quantifier':
        return this.#sequence(
          Array<Node>(this.#count(node, lengths, choices)).fill(node.element),
          lengths,
          choices,
        );
      case 'Alternative':
        return this.#sequence(node.elements, lengths, choices);
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup': {
        const suitable = node.alternatives.filter((alternative) => {
          const [least, most] = lengthsOf(alternative);
          return least <= lengths[1] && most >= lengths[0];
        });
        const text = this.write(
          choices.pick(suitable.length > 0 ? suitable : node.alternatives),
          lengths,
          choices,
        );
        this.#captured.set(node, text);
        return text;
      }
      default:
        return this.#character(node, choices);
    }
  }

  #count(node: AST.Quantifier, [least, most]: Range, choices: Choices): number {
    const [shortest, longest] = lengthsOf(node.element);
    const needed = least <= 0 || longest === 0 ? 0 : Math.max(1, Math.ceil(least / longest));
    const fewest = Math.min(node.max, Math.max(node.min, needed));
    const highest = Math.max(
      fewest,
      Math.min(node.max, shortest === 0 ? Infinity : Math.floor(most / shortest)),
    );
    // Whole groups are repeated sparingly, since repeats nest.
    const [from, to] = longest === 1 && node.max > 1 ? this.options.repeats : [0, 2];
    return choices.integer(Math.min(highest, Math.max(fewest, from)), Math.min(highest, fewest + to));
  }

  #sequence(nodes: readonly Node[], [least, most]: Range, choices: Choices): string {
    const after: Range[] = [[0, 0]];
    for (const node of nodes.slice(1).reverse()) {
      const [[a, b], [c, d]] = [after.at(-1) as Range, lengthsOf(node)];
      after.push([a + c, b + d]);
    }
    let text = '';
    let length = 0;
    nodes.forEach((node, index) => {
      const [restLeast, restMost] = after.pop() as Range;
      const part = this.write(
        node,
        [least - length - restMost, most - length - restLeast],
        choices.at(index),
      );
      text += part;
      length += [...part].length;
    });
    return text;
  }

  #character(node: Node, choices: Choices): string {
    const source = `^${this.#excluded.splice(0).join('')}`;
    if (node.type === 'Character') return String.fromCodePoint(node.value);
    const alphabets = ALPHABETS.get(node) ?? new Map<string, string[]>();
    ALPHABETS.set(node, alphabets);
    const key = `${this.options.varied}${source}`;
    if (!alphabets.has(key)) {
      const set = new RegExp(`${source}${node.raw}$`, this.flags);
      alphabets.set(
        key,
        charactersMatching((character) => set.test(character), this.options.varied),
      );
    }
    return choices.pick(alphabets.get(key) ?? []) ?? '';
  }
}

/** Text that most likely matches. Lookarounds and word boundaries are left to chance, so the caller checks. */
export function textMatching(pattern: RegExp, options: TextOptions, choices: Choices): string {
  const text = new TextWriter(pattern.flags, options).write(treeOf(pattern), options.lengths, choices);
  // An unanchored pattern may match just a part of a longer text.
  const padding = 'x'.repeat(Math.max(0, options.lengths[0] - [...text].length));
  return pattern.source.endsWith('$') ? padding + text : text + padding;
}

/** The lengths of the texts that a pattern can match. */
export function lengthsMatching(pattern: RegExp): Range {
  const tree = treeOf(pattern);
  const [least, most] = lengthsOf(tree);
  const isAnchored = tree.alternatives.every(
    ({ elements }) => elements[0]?.raw === '^' && elements.at(-1)?.raw === '$',
  );
  return [least, isAnchored && !/\\[1-9k]/.test(pattern.source) ? most : Infinity];
}
