import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { MILK, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

/** The requests as the script prepares them. That part of it needs nothing of k6 but its metrics. */
function preparedBy(script: string, environment: object): unknown {
  const program = script.replace(/^import .*|^export default[^]*|^export /gm, '');
  return runInNewContext(`${program}; prepared`, {
    __ENV: environment,
    Trend: Object,
    Rate: Object,
    Counter: Object,
  });
}

test('a saved script reads the secrets of a body and a URL from its environment', async () => {
  const saveScript = rig.files({ 'load.js': '' });
  const mock = await rig.mock({ fallback: 'sample' });
  const order = { customer: 'Ana', lines: MILK, card: { number: '1', password: 'hush&1' } };
  const load = { duration: 100, warmUp: 0, k6: { saveScript } };
  await rig.client({ url: `${mock.url}?token=hush2` }).multipleRequest('order', order, 20, load);

  const script = readFileSync(saveScript, 'utf8');
  expect(script).not.toContain('hush');
  expect(preparedBy(script, { SECRET_1: 'hush2', SECRET_2: 'hush&amp;1' })).toMatchObject([
    { url: `${mock.url}?token=hush2`, body: mock.trace.messages[0]?.raw.toString() },
  ]);
  expect(() => preparedBy(script, {})).toThrow('Set SECRET_1 in the environment.');
});
