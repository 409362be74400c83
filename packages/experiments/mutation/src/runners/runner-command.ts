import { createRequire } from 'node:module';
import path from 'node:path';
import { UsageError } from '@rehearsal/support';

/** Without `names`, all the tests of the files. */
export interface Selection {
  readonly files: readonly string[];
  readonly names?: readonly string[] | undefined;
}

export interface Launch {
  readonly selection?: Selection | undefined;
  /** Whether it may stop at the first failure. */
  readonly bail?: boolean | undefined;
}

/**
 * All that `rehearsal mutate` knows of a test runner. The process that it describes calls `attachAgent` for each
 * actor that enlists, and tells the mailbox how each test ended. It writes no report, coverage or snapshot.
 */
export interface RunnerCommand {
  readonly name: string;
  /** The arguments for Node. `folder` lasts as long as the run. */
  argumentsFor(launch: Launch, folder: string): string[];
}

/** The project's own copy of a runner. */
export function findInstalled(name: string, program: string): { program: string; major: number } {
  const require = createRequire(path.resolve('package.json'));
  try {
    const manifest = require.resolve(`${name}/package.json`);
    const { version } = require(manifest) as { version: string };
    return { program: path.join(manifest, '..', program), major: parseInt(version) };
  } catch (error) {
    throw new UsageError(
      `${name} is not installed in ${process.cwd()}. Run this in the project whose tests are meant, ` +
        'or name another runner with --runner.',
      { cause: error },
    );
  }
}
