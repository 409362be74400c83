import { inspect } from 'node:util';
import { exploreScalability } from 'choreo-rehearsal';

const SECRET = 'hush-7Qx9';

test('a fixed parameter that is a secret reaches the body, but not the result', async () => {
  const given: string[] = [];
  const result = await exploreScalability(
    { steps: 2, scale: [1, { fixed: SECRET, name: 'token' }], progress: false },
    (_, token) => [given.push(token), 2, 3],
  );

  expect(given).toEqual([SECRET, SECRET]);
  expect(String(result)).toContain('[redacted]');
  expect(`${String(result)} ${inspect(result, { depth: 9 })} ${JSON.stringify(result)}`).not.toContain(
    SECRET,
  );
});
