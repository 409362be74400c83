import { readFileSync } from 'node:fs';
import { Choreography, Interceptor, Role, Service, type WSClient } from 'choreo-rehearsal';
import { priceReply, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

test.each([
  ['on its own server', '/orders', '/orders'],
  ['elsewhere', 'http://127.0.0.1:1/orders', '/published'],
])('a run and an interceptor agree on a WSDL that names an address %s', async (_, address, called) => {
  const wsdl = readFileSync(STORE, 'utf8').replaceAll('http://store.invalid/store', address);
  const partner = await rig.partner(({ url }) => ({ body: url.endsWith('?wsdl') ? wsdl : priceReply() }));
  const wsdlUrl = `${partner.url}/published?wsdl`;
  const services = [new Service(wsdlUrl, { name: 'store' })];
  await using run = await new Choreography({ roles: [new Role('store', wsdlUrl)], services }).enact();
  await using interceptor = await new Interceptor().intercept().to(wsdlUrl);

  await run.client<WSClient>('store').request('getPrice', 'milk');
  await rig.client(interceptor).request('getPrice', 'milk');

  expect(partner.seen.map(({ url }) => url).filter((url) => !url.endsWith('?wsdl'))).toEqual([
    called,
    called,
  ]);
});
