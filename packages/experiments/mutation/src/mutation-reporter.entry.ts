import { entryFile } from '@rehearsal/support';
import { Mailbox } from './suite/mailbox';

interface TestFile {
  readonly context: { readonly config: { readonly setupFiles: string[] } };
}

/** The part of jest's result for a file that we use. */
interface FileResult {
  readonly testFilePath: string;
  readonly failureMessage?: string | null;
  readonly testResults: readonly { fullName: string; status: string; failureMessages: readonly string[] }[];
}

/** Tells `rehearsal mutate` how each test ended. It takes the place of the project's reporters, whose files stay as they are. */
export default class MutationReporter {
  readonly #mailbox = new Mailbox();
  readonly #agent = entryFile('mutation-agent');

  /** On the command line, a set-up file would take the place of the project's own. */
  onTestFileStart({ context }: TestFile): void {
    const { setupFiles } = context.config;
    if (!setupFiles.includes(this.#agent)) setupFiles.unshift(this.#agent);
  }

  onTestFileResult(_test: unknown, { testFilePath: file, failureMessage, testResults }: FileResult): void {
    for (const { fullName: name, status, failureMessages } of testResults) {
      if (status === 'passed') this.#mailbox.post({ kind: 'passed', test: { file, name } });
      if (status === 'failed') this.#mailbox.postFailure({ file, name }, failureMessages.join('\n'));
    }
    if (failureMessage && !testResults.some(({ status }) => status === 'failed'))
      this.#mailbox.postFailure({ file, name: undefined }, failureMessage);
  }

  onRunComplete(): void {
    this.#mailbox.post({ kind: 'finished' });
  }
}
