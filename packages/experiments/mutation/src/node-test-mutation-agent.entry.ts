import { beforeEach, type TestContext } from 'node:test';
import { isMainThread } from 'node:worker_threads';
import type { TestName } from './result/mutation-result';
import { awaitActors } from './runners/await-actors';
import { Mailbox } from './suite/mailbox';

// Under `rehearsal mutate`, Node loads this before each test file. It tells of the tests' ends as well, since Node's
// reporters learn only where a test was defined, which may be in a helper.

const CLAIM = 'REHEARSAL_MUTATION_FILE';

type Context = TestContext & { readonly error?: Error | null };

function serve(file: string): void {
  const begun: Context[] = [];
  const running = new Set<Context>();
  const testOf = ({ fullName }: Context): TestName => ({ file, name: fullName.replaceAll(' > ', ' ') });

  beforeEach((hook) => {
    const context = hook as Context;
    // A subtest counts as a part of its parent, without which it cannot be run.
    if ([...running].some(({ fullName }) => context.fullName.startsWith(`${fullName} > `))) return;
    begun.push(context);
    running.add(context);
    context.after(() => running.delete(context));
  });

  awaitActors(() => {
    const [only, other] = running;
    return only && !other ? testOf(only) : { file, name: undefined };
  });

  let crash: string | undefined;
  process.on('uncaughtExceptionMonitor', (error) => (crash ??= String(error)));
  process.on('exit', (code) => {
    const mailbox = new Mailbox();
    // A test that is marked todo may fail without failing its file.
    const failed = code === 0 ? [] : begun.filter(({ error }) => error);
    for (const context of begun) if (!context.error) mailbox.post({ kind: 'passed', test: testOf(context) });
    for (const context of failed) mailbox.postFailure(testOf(context), context.error?.message ?? '');
    if (code !== 0 && failed.length === 0)
      mailbox.postFailure(
        { file, name: undefined },
        crash ?? 'It failed outside its tests, such as in a hook.',
      );
  });
}

// Node also loads it in the process that starts the files, and in whatever a test forks.
if (process.env.NODE_TEST_CONTEXT && process.env[CLAIM] === undefined && isMainThread)
  serve((process.env[CLAIM] = process.argv[1] ?? ''));
