import { readFileSync } from 'node:fs';
import { loadContract, WSMock } from 'choreo-rehearsal';
import { send } from '../../support/soap-rig';
import { STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const HEADED = `<!--\n  A well-known licence\n-->\n<!-- and more -->\n${readFileSync(STORE, 'utf8')}`;

test('a WSDL with comments above its XML declaration loads, and is published well-formed', async () => {
  const mock = await rig.stopping(new WSMock('store', rig.files({ 'a.wsdl': HEADED }))).start();
  expect((await loadContract(mock.wsdlUrl)).operations).toHaveLength(3);
  expect((await send(mock.wsdlUrl)).text.lastIndexOf('<?xml')).toBeLessThanOrEqual(0);
});

test('its errors keep their line', async () => {
  const file = rig.files({ 'a.wsdl': HEADED.replace('<types>', '<types></oops>') });
  const line = HEADED.split('\n').findIndex((text) => text.includes('<types>')) + 1;
  await expect(loadContract(file)).rejects.toMatchObject({ line });
});
