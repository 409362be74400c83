import {
  flip,
  formula,
  relation,
  reverse,
  shift,
  type Expectation,
  type RelationResult,
} from 'choreo-rehearsal';

const ORDER = {
  lines: [{ price: 2 }, { price: 0.1 }],
  gift: true,
  'odd name': 7,
  discount: 0.1,
  notes: [],
  password: 1234,
};

/** The system gives back its input, and the follow-up has 0.2 more discount. */
function check(expectation: Expectation): Promise<RelationResult<object, object>> {
  const echo = { name: 'echo', source: [ORDER], run: (input: object) => input };
  return relation<object, object>({ ...echo, followUp: shift('discount', 0.2), expect: expectation }).check();
}

test.each([
  ['followUp.output.discount == source.output.discount + 0.2', 'holds'],
  ['followUp.output.discount > source.output.discount + 0.2', 'violated'],
  ['source.input.lines.price.sum == 2.1 * source.output.gift', 'holds'],
  ['source.output["odd name"] - source.output.lines.length - 1 == 4', 'holds'],
  ['source.output.gift == 2 + 3 * -(1 - 4 / 2) - min(4, max(abs(-5), 1))', 'holds'],
  ['source.output.notes.sum < source.output.gift', 'holds'],
  ['source.output.gift <= min(1, 1 / source.output.notes.length)', 'violated'],
  ['followUp.output.password == 1234', 'violated'],
  ['followUp.output.misspelt.sum == source.output.misspelt.sum', 'vacuous'],
])('%s: %s', async (text, verdict) => {
  expect(await check(formula(text))).toMatchObject({ verdict });
});

test('a violation shows the numbers', async () => {
  const { message } = await check(formula('followUp.output.discount <= 2 * source.input.discount'));

  expect(message).toContain('but 0.3 <= 0.2 is false');
  expect(message).toContain('source.input.discount = 0.1');
});

test('a field that is not there is named', async () => {
  expect((await check(formula('followUp.output.discont >= 0'))).message).toContain(
    'followUp.output.discont is missing, or not a number. Did you mean "discount"?',
  );
});

test('features of your own', async () => {
  const features = { input: { twice: ({ discount }: typeof ORDER) => 2 * discount } };

  expect(await check(formula('followUp.input.twice == 0.6', { features }))).toMatchObject({
    verdict: 'holds',
  });
  await expect(
    check(formula('source.input.bad == 1', { features: { input: { bad: () => NaN } } })),
  ).rejects.toThrow('The feature "bad" must give a finite number, not NaN.');
});

test.each([
  ['followUp.output.a', 'needs one of <= >= == != < > at its end'],
  ['followUp.output.a <= process.exit(1)', 'a field such as source.output.total at "process.exit(1)"'],
  ['min(1 2) <= 3', 'needs "," at "2) <= 3"'],
  ['1 <= 2 <= 3', 'needs an operator or the end'],
])('%s is refused', (text, message) => {
  expect(() => formula(text)).toThrow(message);
});

test.each([
  [flip('gift'), { gift: false }],
  [reverse('lines'), { lines: ORDER.lines.toReversed() }],
  [shift('lines[1].price', 0.2), { lines: [{ price: 2 }, { price: 0.3 }] }],
])('template %# changes one field', async (followUp, changes) => {
  const inputs: unknown[] = [];

  await relation({
    name: 'any',
    source: [ORDER],
    followUp,
    run: (input) => inputs.push(input),
    expect: () => true,
  }).check();

  expect(inputs).toEqual([ORDER, { ...ORDER, ...changes }]);
});
