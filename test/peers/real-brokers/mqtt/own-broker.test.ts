import { Broker } from 'choreo-rehearsal';
import { Peer } from '../../../support/peer';
import { PATIENTLY } from '../../../support/test-broker';
import { issue } from '../../../features/transport/certificates';
import { startMosquitto, type RealBroker } from '../setup/real-broker';

let mosquitto: RealBroker;
afterEach(() => mosquitto.kill());

test('a broker behind TLS needs its authority, and services reach it without TLS', async () => {
  const authority = issue('authority');
  mosquitto = await startMosquitto(issue('mosquitto', authority));
  await expect(new Broker(mosquitto.url, PATIENTLY).start()).rejects.toThrow(/certificate/);

  await using broker = await new Broker(mosquitto.url, { ...PATIENTLY, tls: { ca: authority.cert } }).start();
  await using bank = await Peer.connect(await broker.urlFor('bank'), 'bank', 'ordered');
  await broker.publish('ordered', 1);
  await broker.trace.settled(PATIENTLY);
  expect(bank.texts).toEqual(['1']);
});

test('a broker that is killed fails the wait, and the trace is kept', async () => {
  mosquitto = await startMosquitto();
  await using broker = await new Broker(mosquitto.url, PATIENTLY).start();
  await broker.publish('ordered', 1);
  const waiting = broker.trace.waitFor({ operation: 'paid' }, PATIENTLY);
  await Promise.all([expect(waiting).rejects.toThrow(`${mosquitto.url} went away`), mosquitto.kill()]);
  expect(broker.trace.length).toBe(1);
});
