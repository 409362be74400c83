import { readFileSync } from 'node:fs';
import path from 'node:path';
import { PAIRS } from './support/pairs';
import {
  comparePair,
  keyOf,
  randomQuestions,
  STORED_SEEDS,
  type StoredAnswers,
} from './support/spot-questions';

// `npm run test:oracle` asks Spot itself, and checks this file against it.
const stored = JSON.parse(
  readFileSync(path.join(__dirname, 'fixtures/spot-answers.json'), 'utf8'),
) as StoredAnswers;

test.each(PAIRS)('%s agrees with the automaton that Spot made', (...pair) => {
  const { differences, accepted, tried } = comparePair(pair, stored.automata[pair[2]] ?? '', {
    short: 256,
    long: 30,
  });
  expect(differences).toEqual([]);
  expect(accepted).toBeGreaterThan(0);
  expect(accepted).toBeLessThan(tried);
});

test.each(['satisfiable', 'refines', 'controllable'])('"%s" has the answers that Spot gave', (kind) => {
  const questions = Array.from({ length: STORED_SEEDS }, (_, seed) => randomQuestions(seed))
    .flat()
    .filter((question) => question.kind === kind);
  const ours = questions.map((question) => [keyOf(question), question.ours()]);
  expect(ours).toEqual(questions.map((question) => [keyOf(question), stored.answers[keyOf(question)]]));
  expect(new Set(ours.map(([, answer]) => answer))).toEqual(new Set([true, false]));
});
