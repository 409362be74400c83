import { formatValue, UsageError } from '@rehearsal/support';
import { featureText, PLAIN_NAME, type Feature } from '../pairs/pair';
import { COMPARISONS } from './comparison';
import { Formula } from './formula';
import { Tree } from './tree';

const NUMBER = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/i;
const QUOTED_NAME = String.raw`"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"`;
const FEATURE = new RegExp(
  String.raw`^(source|followUp)\.(input|output)(?:\.(${PLAIN_NAME.source})|\[(${QUOTED_NAME})\])`,
  'u',
);

class FormulaParser {
  readonly #features: Feature[] = [];
  #rest: string;

  constructor(private readonly text: string) {
    this.#rest = text.trimStart();
  }

  formula(): Formula {
    const left = this.#sum();
    const comparison = this.#take(...COMPARISONS) ?? this.#fail(`one of ${COMPARISONS.join(' ')}`);
    const right = this.#sum();
    if (this.#rest !== '') this.#fail('an operator or the end');
    return new Formula(left, comparison, right, this.#features);
  }

  #sum(): Tree {
    let tree = this.#product();
    for (let sign; (sign = this.#take('+', '-'));) tree = Tree.of(sign, tree, this.#product());
    return tree;
  }

  #product(): Tree {
    let tree = this.#operand();
    for (let sign; (sign = this.#take('*', '/'));) tree = Tree.of(sign, tree, this.#operand());
    return tree;
  }

  #operand(): Tree {
    const isNegated = this.#take('-') !== undefined;
    const number = this.#match(NUMBER);
    if (number) return Tree.constant(Number(number[0]) * (isNegated ? -1 : 1));
    if (isNegated) return Tree.of('-', Tree.constant(0), this.#operand());
    const call = this.#take('min', 'max', 'abs');
    if (call === undefined && !this.#rest.startsWith('(')) return this.#feature();
    this.#need('(');
    let tree = this.#sum();
    if (call === 'abs') tree = Tree.abs(tree);
    else if (call) {
      this.#need(',');
      tree = Tree.of(call, tree, this.#sum());
    }
    this.#need(')');
    return tree;
  }

  #feature(): Tree {
    const [, side, part, plain, quoted = ''] =
      this.#match(FEATURE) ?? this.#fail('a number, min, max, abs, or a field such as source.output.total');
    const feature = { side, part, name: plain ?? (JSON.parse(quoted) as string) } as Feature;
    const known = this.#features.map(featureText).indexOf(featureText(feature));
    return Tree.feature(known >= 0 ? known : this.#features.push(feature) - 1);
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.#rest);
    if (match) this.#take(match[0]);
    return match;
  }

  #take<const Word extends string>(...words: Word[]): Word | undefined {
    const word = words.find((one) => this.#rest.startsWith(one));
    if (word) this.#rest = this.#rest.slice(word.length).trimStart();
    return word;
  }

  #need(word: string): void {
    if (!this.#take(word)) this.#fail(`"${word}"`);
  }

  #fail(wanted: string): never {
    const place = this.#rest === '' ? 'at its end' : `at ${formatValue(this.#rest, 40)}`;
    throw new UsageError(`The formula "${this.text}" needs ${wanted} ${place}.`);
  }
}

/** Reads what `Formula.toString` writes. Nothing in the text is run. */
export function parseFormula(text: string): Formula {
  if (typeof text !== 'string') throw new UsageError(`A formula is a string, not ${formatValue(text, 80)}.`);
  return new FormulaParser(text).formula();
}
