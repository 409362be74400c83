import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PAIRS } from '../../features/rules/support/pairs';
import {
  comparePair,
  keyOf,
  randomQuestions,
  STORED_SEEDS,
  type Question,
  type StoredAnswers,
} from '../../features/rules/support/spot-questions';
import { installSpot, spotVersion, translate } from './spot';
import { spotAnswers } from './spot-answers';

const STORE = path.join(__dirname, '../../features/rules/fixtures/spot-answers.json');

function questionsOf(firstSeed: number, seeds: number): Question[] {
  return Array.from({ length: seeds }, (_, place) => randomQuestions(firstSeed + place)).flat();
}

beforeAll(installSpot, 1_200_000);

test.each(PAIRS)('%s agrees with Spot on all short traces and on random long ones', (...pair) => {
  const [hoa = ''] = translate([pair[2]]);
  expect(comparePair(pair, hoa, { short: 4096, long: 300 }).differences).toEqual([]);
});

test('satisfiability, refinement and controllability agree with Spot on random rule sets', () => {
  const questions = questionsOf(STORED_SEEDS, 700);
  const answers = spotAnswers(questions);
  expect(questions.filter((question, place) => question.ours() !== answers[place]).map(keyOf)).toEqual([]);
});

test('the stored answers are those of Spot; UPDATE_ORACLE=1 stores them again', () => {
  const formulas = PAIRS.map(([, , formula]) => formula);
  const questions = questionsOf(0, STORED_SEEDS);
  const fresh: StoredAnswers = {
    spot: spotVersion(),
    automata: Object.fromEntries(translate(formulas).map((hoa, place) => [formulas[place] as string, hoa])),
    answers: Object.fromEntries(
      spotAnswers(questions).map((answer, place) => [keyOf(questions[place] as Question), answer]),
    ),
  };
  if (process.env.UPDATE_ORACLE) writeFileSync(STORE, `${JSON.stringify(fresh, null, 2)}\n`);
  const stored = JSON.parse(readFileSync(STORE, 'utf8')) as StoredAnswers;
  expect(stored.answers).toEqual(fresh.answers);
  // Another version may number the states differently.
  if (stored.spot === fresh.spot) expect(stored.automata).toEqual(fresh.automata);
});
