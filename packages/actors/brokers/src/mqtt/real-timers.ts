import { areLibrariesTimersFaked, UsageError } from '@rehearsal/support';

export const TIMERS_ARE_FAKED =
  'The embedded MQTT broker stands still while setImmediate is faked. Fake only the other timers, as with ' +
  "vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval', 'Date'] }) or mock.timers.enable({ apis: ['setTimeout'] }).";

/** aedes awaits the global setImmediate after each packet. */
export function refuseFakedTimers(): void {
  if (areLibrariesTimersFaked()) throw new UsageError(TIMERS_ARE_FAKED);
}
