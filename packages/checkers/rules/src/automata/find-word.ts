import { Product, type Automaton, type Word } from './automaton';
import { StateTable, type StateBound } from './state-bound';

/** Tries the states nearest to acceptance first, so that independent rules do not multiply. */
function searchProduct(product: Product, letters: Word, bound: StateBound): Word | undefined {
  const table = new StateTable<readonly number[]>(String, bound, 'looking for a trace');
  const ways: { from: number; letter: number }[] = [];
  const waiting = new Map<number, { states: number[]; taken: number }>();

  function visit(state: readonly number[], from: number, letter: number): void {
    const distance = product.distance(state);
    if (distance === Infinity || table.numberOf(state) < ways.length) return;
    if (!waiting.has(distance)) waiting.set(distance, { states: [], taken: 0 });
    waiting.get(distance)?.states.push(ways.push({ from, letter }) - 1);
  }

  function wordTo(goal: number): Word {
    const word: number[] = [];
    for (let way = ways[goal]; way && way.from >= 0; way = ways[way.from]) word.push(way.letter);
    return word.reverse();
  }

  visit(product.start, -1, -1);
  const distinct = product.distinct(letters);
  for (;;) {
    const distance = Math.min(...waiting.keys());
    const queue = waiting.get(distance);
    if (queue === undefined) return undefined;
    const from = queue.states[queue.taken++] as number;
    if (distance === 0) return wordTo(from);
    if (queue.taken === queue.states.length) waiting.delete(distance);
    for (const letter of distinct) visit(product.next(table.at(from), letter), from, letter);
  }
}

/** Leaves out each letter that is not needed. */
function shorten(word: Word, automata: readonly Automaton[]): Word {
  for (const place of word.keys()) {
    const shorter = word.toSpliced(place, 1);
    if (automata.every((automaton) => automaton.accepts(shorter))) return shorten(shorter, automata);
  }
  return word;
}

/** A short word that all of the automata accept, if there is one. Only those that get in the way join the search. */
export function findWord(automata: readonly Automaton[], letters: Word, bound: StateBound): Word | undefined {
  const involved: Automaton[] = [];
  for (;;) {
    const word = searchProduct(new Product(involved), letters, bound);
    if (word === undefined) return undefined;
    const objector = automata.find((automaton) => !automaton.accepts(word));
    if (objector === undefined) return shorten(word, automata);
    involved.push(objector);
  }
}
