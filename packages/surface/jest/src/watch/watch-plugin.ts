import { channel } from 'node:diagnostics_channel';

/** Says `began` or `ended` of each run of a watch session. */
export const RUN_CHANNEL = channel('choreo-rehearsal:jest-run');

interface Hooks {
  shouldRunTestSuite(hook: () => boolean): void;
  onTestRunComplete(hook: () => void): void;
}

/** Tells the haste map when jest is running, so that it can tell a save from what a service writes. */
export class WatchPlugin {
  apply(hooks: Hooks): void {
    RUN_CHANNEL.publish('began');
    hooks.shouldRunTestSuite(() => {
      RUN_CHANNEL.publish('began');
      return true;
    });
    hooks.onTestRunComplete(() => RUN_CHANNEL.publish('ended'));
  }
}
