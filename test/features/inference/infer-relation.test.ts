import { formula, inferRelation, type InferenceProgress, type LabelledPair } from 'choreo-rehearsal';
import { isRecovered, PLANTED, plantedPairs } from './planted';

const pairs = plantedPairs(PLANTED['a line'], 200, 1);
const quick = { pairs, output: 'wait', operator: '>=', populationSize: 100, generations: 15 } as const;

// `npm run bench -- inference-speed planted` tries every planted formula, with the default budget.
test('a planted formula is recovered in 9 of 10 seeds', async () => {
  const planted = PLANTED['a line'];
  const recovered: boolean[] = [];
  for (let seed = 1; seed <= 10; seed++) {
    const given = { pairs: plantedPairs(planted, 400, seed), populationSize: 300 };
    recovered.push(isRecovered(await inferRelation({ ...quick, ...given, seed }), planted));
  }

  expect(recovered.filter(Boolean).length).toBeGreaterThanOrEqual(9);
}, 180_000);

test('the result is short enough to read, and formula() reads it', async () => {
  const { expression = '' } = await inferRelation({ ...quick, populationSize: 300 });

  expect(expression).toBe('followUp.output.wait >= 2 * source.output.wait - source.input.calls');
  expect(formula(expression).name).toBe(expression);
});

test('a seed repeats its search, and another seed does not', async () => {
  const courseOf = async (seed: number): Promise<InferenceProgress[]> => {
    const course: InferenceProgress[] = [];
    await inferRelation({ ...quick, generations: 5, seed, onProgress: (progress) => course.push(progress) });
    return course;
  };

  const first = await courseOf(1);

  expect(first.map(({ generation }) => generation)).toEqual([1, 2, 3, 4, 5]);
  expect(await courseOf(1)).toEqual(first);
  expect(await courseOf(2)).not.toEqual(first);
});

test.each(['<=', '<', '>=', '>', '==', '!='] as const)(
  'with %s, the rates are those of holds()',
  async (operator) => {
    // Whole numbers, so that many pairs lie right on the bound.
    const whole = pairs.map(({ source }, index): LabelledPair => {
      const [wait, step] = [Math.round(source.output.wait ?? 0), (index % 3) - 1];
      const correct = {
        '<=': step <= 0,
        '<': step < 0,
        '>=': step >= 0,
        '>': step > 0,
        '==': step === 0,
        '!=': step !== 0,
      };
      return {
        source: { input: {}, output: { wait } },
        followUp: { input: {}, output: { wait: wait + step } },
        correct: correct[operator],
      };
    });

    const found = await inferRelation({ ...quick, pairs: whole, operator, generations: 2 });

    expect(found).toMatchObject({
      expression: `followUp.output.wait ${operator} source.output.wait`,
      falseNegativeRate: 0,
    });
    expect(whole.filter((pair) => found.holds(pair) !== pair.correct)).toEqual([]);
  },
);

describe('stopping', () => {
  test('a signal keeps the best so far', async () => {
    const stop = new AbortController();
    const onProgress = ({ generation }: InferenceProgress): unknown => generation === 12 && stop.abort();

    const stopped = await inferRelation({ ...quick, generations: 1000, signal: stop.signal, onProgress });

    expect(stopped).toMatchObject({ verdict: 'found', stoppedBy: 'signal', generations: 12 });
    expect(stopped.expression).toBe((await inferRelation({ ...quick, generations: 12 })).expression);
  });

  test('a time limit ends it', async () => {
    expect(await inferRelation({ ...quick, generations: undefined, timeLimit: 1 })).toMatchObject({
      stoppedBy: 'timeLimit',
    });
  });

  test('a perfect relation ends it after 100 generations', async () => {
    const easy = {
      pairs: plantedPairs(PLANTED['a tolerance'], 60, 1),
      operator: '<=',
      populationSize: 30,
    } as const;

    expect(await inferRelation({ ...quick, ...easy, generations: 500 })).toMatchObject({
      stoppedBy: 'perfect',
      generations: 100,
    });
  });
});

test.each([1, 2, 3])('labels that follow from nothing give no relation (seed %i)', async (seed) => {
  const sound = plantedPairs(PLANTED['a line'], 400, seed).filter(({ correct }) => correct);
  const dealt = sound.map((pair, index) => ({ ...pair, correct: index % 2 === 0 }));

  const found = await inferRelation({ ...quick, pairs: dealt, generations: 30, seed });

  expect(found).toMatchObject({ verdict: 'none', expression: undefined });
  expect(String(found)).toMatch(/^No relation was found in 30 generations/);
  expect(() => found.holds(pairs[0] as LabelledPair)).toThrow('Look at the verdict');
});

describe('bad input', () => {
  const [first, second] = pairs as [LabelledPair, LabelledPair];
  const withSecond = (changes: object): object => ({ pairs: pairs.with(1, { ...second, ...changes }) });
  const withWait = (wait: unknown): object =>
    withSecond({ followUp: { ...second.followUp, output: { wait } } });

  test.each<[object, string]>([
    [{ pairs: pairs.filter(({ correct }) => correct) }, 'There are no incorrect pairs'],
    [{ pairs: pairs.slice(0, 4) }, 'Too few pairs: 2 correct ones and 2 incorrect'],
    [{ pairs: [] }, 'Too few pairs'],
    [withWait(undefined), 'pairs[1]: followUp.output.wait is missing'],
    [withWait('12'), 'pairs[1]: followUp.output.wait must be a finite number, not "12"'],
    [withWait(NaN), 'must be a finite number, not NaN'],
    [withSecond({ source: null }), 'pairs[1]: it has no source.input'],
    [withSecond({ correct: 'yes' }), 'pairs[1]: "correct" must be true or false'],
    [
      withSecond({ ...first, correct: false }),
      'pairs[1]: it has the same numbers as pairs[0], yet one is labelled correct',
    ],
    [{ output: 'wiat' }, 'no field "wiat" in followUp.output. Did you mean "wait"?'],
    [{ operator: '=<' }, 'operator must be one of'],
    [{ generation: 3 }, 'Did you mean "generations"?'],
    [{ populationSize: 1 }, 'populationSize must be a whole number, 10 or more'],
  ])('case %# is refused', async (changes, message) => {
    await expect(inferRelation({ ...quick, ...changes })).rejects.toThrow(message);
  });

  test('holds() names a field that the pair lacks', async () => {
    const found = await inferRelation(quick);

    expect(() => found.holds({ ...first, followUp: { input: {}, output: {} } })).toThrow(
      'followUp.output.wait is missing',
    );
  });
});
