import { createServer } from 'node:net';
import { areLibrariesTimersFaked, clock, loadOutsideSandbox } from '@rehearsal/support';
import { Listener } from '@rehearsal/transport';
import { refuseFakedTimers, TIMERS_ARE_FAKED } from './real-timers';
import { splitShared } from './topics';

export interface EmbeddedBroker {
  readonly url: URL;
  close(): Promise<void>;
}

/** Starts aedes on loopback. Only taps connect to it. */
export async function startEmbeddedBroker(noteProblem: (problem: string) => void): Promise<EmbeddedBroker> {
  refuseFakedTimers();
  const aedes = loadOutsideSandbox<typeof import('aedes')>('aedes').createBroker();
  const authorize = aedes.authorizePublish.bind(aedes);
  // aedes sends QoS 0 on a turn sooner than QoS 1 and 2, and discards as a duplicate what was overtaken.
  aedes.authorizePublish = (client, packet, done) => {
    if (areLibrariesTimersFaked()) noteProblem(TIMERS_ARE_FAKED);
    if (packet.qos > 0) authorize(client, packet, done);
    else void clock.nextTurn().then(() => authorize(client, packet, done));
  };
  // aedes would grant a shared subscription, and then deliver nothing to it.
  aedes.authorizeSubscribe = (_client, subscription, done) => {
    if (splitShared(subscription.topic)[0] === '') return done(null, subscription);
    noteProblem(
      `The embedded broker has no shared subscriptions, and refused "${subscription.topic}". Give Broker the URL of one that has, such as Mosquitto.`,
    );
    done(null, null);
  };
  const stop = (): Promise<void> => new Promise((resolve) => aedes.close(resolve));
  try {
    const server = createServer({ noDelay: true }, (socket) => aedes.handle(socket));
    const listener = await Listener.open(server, 'The embedded broker');
    return { url: new URL(`mqtt://${listener.localAuthority}`), close: () => listener.close().then(stop) };
  } catch (error) {
    await stop();
    throw error;
  }
}
