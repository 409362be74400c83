import { SpanReceiver, type SpanReceiverOptions } from '@rehearsal/telemetry';
import { runnerFor } from './runner';

// The wait for spans has a deadline of its own. The runner's must not come first.
const HOOK_TIMEOUT = 30 * 60_000;

/**
 * Receives spans for the tests of this file or `describe` block, with an empty trace for each. Processes that start
 * afterwards inherit its `env`, so call it before `useChoreography`.
 */
export function useSpanReceiver(options: SpanReceiverOptions = {}): SpanReceiver {
  const runner = runnerFor('useSpanReceiver', 'start a SpanReceiver');
  const receiver = new SpanReceiver(options);
  let replaced: [name: string, value: string | undefined][] = [];
  runner.beforeAll(async () => {
    await receiver.start();
    // Whoever sends to a fixed port was set up without us, and keeps its own pace.
    const env = options.port === undefined || options.exportDelay !== undefined ? receiver.env : {};
    replaced = Object.keys(env).map((name) => [name, process.env[name]]);
    Object.assign(process.env, env);
  }, HOOK_TIMEOUT);
  runner.beforeEach(() => (runner.isInConcurrentTest() ? undefined : receiver.reset()), HOOK_TIMEOUT);
  runner.afterAll(async () => {
    for (const [name, value] of replaced) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    await receiver.stop();
  }, HOOK_TIMEOUT);
  return receiver;
}
