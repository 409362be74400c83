import { multipleConversations } from 'choreo-rehearsal';
import { STORE, StoreRig } from '../../support/store-rig';
import { BRIEF, RATE } from './engine-cases';

const rig = new StoreRig();

test('a conversation of several steps is one unit of load', async () => {
  const module = rig.files({
    'shop.cjs': `
      const { WSClient } = require(${JSON.stringify(require.resolve('choreo-rehearsal'))});
      exports.setUp = ({ wsdl, endpoint }) => new WSClient(wsdl, { endpoint });
      exports.default = async ({ number, state, headers, signal }) => {
        const store = state.with({ headers, signal });
        await store.request('getPrice', number < 8 ? 'milk' : 'tea');
        await store.request('order', 'Ana', [{ name: 'milk', quantity: 1 }]);
      };`,
  });
  const interceptor = await rig.interceptor(await rig.soapServer());
  const result = await multipleConversations(module, RATE, {
    ...BRIEF,
    data: { wsdl: STORE, endpoint: interceptor.url },
  });

  expect(result.errors[0]?.message).toContain('Not sold here');
  expect(result).toMatchObject({ succeeded: 8, failed: 2 });
  expect(
    interceptor.trace
      .conversations()
      .map(({ length }) => length)
      .sort(),
  ).toEqual([2, 2, 4, 4, 4, 4, 4, 4, 4, 4]);
});

test('the module may be an ES module, and one that hangs times out', async () => {
  const module = rig.files({ 'hang.mjs': 'export default () => new Promise(() => {});' });

  expect((await multipleConversations(module, RATE, { ...BRIEF, timeout: 20 })).errors).toEqual([
    { message: 'no answer within 20 ms (the timeout option)', count: 10 },
  ]);
});

test.each([
  ['a.cjs', 'exports.other = 1;', 'its default export must be a function'],
  [
    'a.cjs',
    'exports.default = () => {}; exports.setUp = () => { throw new Error("No login."); };',
    'No login.',
  ],
  ['a.cjs', 'module.exports = () => process.exit(3);', 'its thread exited with code 3'],
  ['a.cjs', 'module.exports = (', 'cannot be loaded'],
])('%s holding `%s` is an error', async (name, code, problem) => {
  await expect(multipleConversations(rig.files({ [name]: code }), RATE, BRIEF)).rejects.toThrow(problem);
});

test('a load with no send after its warm-up is an error, since it would show no failure', async () => {
  const module = rig.files({ 'a.cjs': 'module.exports = () => {};' });

  await expect(multipleConversations(module, 1, { warmUp: 10, duration: 10 })).rejects.toThrow(
    'The load is empty',
  );
});
