import { channel } from 'node:diagnostics_channel';
import { cpus } from 'node:os';
import { performance } from 'node:perf_hooks';

/** A part of the test rig that the load passes through, and the share of the time for which it was busy. */
export interface Utilisation {
  readonly part: 'generator' | 'event loop' | 'balancer' | 'machine';
  /** The role behind a balancer. */
  readonly role?: string;
  readonly busy: number;
}

export interface Gauge extends Omit<Utilisation, 'busy'> {
  read(): { readonly active: number; readonly idle: number };
}

// A client does not know which balancers its requests will meet, so those that are running answer a roll call.
const ROLL_CALL = 'choreo-rehearsal:gauges';

const EVENT_LOOP: Gauge = { part: 'event loop', read: () => performance.eventLoopUtilization() };

const MACHINE: Gauge = {
  part: 'machine',
  read: () =>
    cpus().reduce(
      (sum, { times }) => ({
        active: sum.active + times.user + times.nice + times.sys + times.irq,
        idle: sum.idle + times.idle,
      }),
      { active: 0, idle: 0 },
    ),
};

/** Has the gauge read during every load, until the returned function is called. */
export function offerGauge(gauge: Gauge): () => void {
  const rollCall = channel(ROLL_CALL);
  const answer = (gauges: unknown): void => void (gauges as Gauge[]).push(gauge);
  rollCall.subscribe(answer);
  return () => void rollCall.unsubscribe(answer);
}

/** Returns a function that tells how busy the machine, this thread and each offered gauge have been since now. */
export function watchGauges(): () => Utilisation[] {
  const gauges = [MACHINE, EVENT_LOOP];
  channel(ROLL_CALL).publish(gauges);
  const watched = gauges.map((gauge) => ({ gauge, before: gauge.read() }));
  return () =>
    watched.map(({ gauge, before }) => {
      const now = gauge.read();
      const active = now.active - before.active;
      const total = active + now.idle - before.idle;
      const { part, role } = gauge;
      return { part, ...(role !== undefined && { role }), busy: total > 0 ? active / total : 0 };
    });
}
