import path from 'node:path';
import { entryFile } from '@rehearsal/support';
import type { TestCase, TestModule, TestSuite, Vitest } from 'vitest/node';
import { Mailbox } from './suite/mailbox';

interface Failure {
  readonly message: string;
  readonly VITEST_TEST_PATH?: string;
}

function nameOf({ name, parent }: TestCase | TestSuite): string {
  return parent.type === 'module' ? name : `${nameOf(parent)} ${name}`;
}

function textOf(errors: readonly Failure[]): string {
  return errors.map(({ message }) => message).join('\n');
}

/** Sets vitest up for `rehearsal mutate`, where its command line cannot, and tells the command how each test ended. */
class MutationReporter {
  readonly #mailbox = new Mailbox();

  onInit({ config, projects }: Vitest): void {
    const { files } = this.#mailbox.readOrder();
    config.coverage.enabled = false;
    config.snapshotOptions.updateSnapshot = 'none';
    for (const project of projects) {
      project.config.setupFiles.unshift(entryFile('vitest-mutation-agent'));
      if (files === undefined) continue;
      // Paths of ours on the command line would be added to the user's, and match parts of other paths.
      const glob = project.globTestFiles.bind(project);
      project.globTestFiles = async (filters) => ({
        testFiles: (await glob(filters)).testFiles.filter((file) => files.includes(path.normalize(file))),
        typecheckTestFiles: [],
      });
    }
  }

  onTestModuleEnd(module: TestModule): void {
    const file = path.normalize(module.moduleId);
    for (const one of module.children.allTests()) {
      const { state, errors = [] } = one.result();
      const test = { file, name: nameOf(one) };
      if (state === 'passed') this.#mailbox.post({ kind: 'passed', test });
      if (state === 'failed') this.#mailbox.postFailure(test, textOf(errors));
    }
    const errors = [module, ...module.children.allSuites()].flatMap((suite) => suite.errors());
    if (errors.length > 0) this.#mailbox.postFailure({ file, name: undefined }, textOf(errors));
  }

  onTestRunEnd(_modules: unknown, unhandled: readonly Failure[]): void {
    for (const { VITEST_TEST_PATH: file, message } of unhandled)
      if (file !== undefined)
        this.#mailbox.postFailure({ file: path.normalize(file), name: undefined }, message);
    // An error of no file's is the death of a worker.
    if (unhandled.every((error) => error.VITEST_TEST_PATH !== undefined))
      this.#mailbox.post({ kind: 'finished' });
  }
}

// vitest takes a CommonJS module itself for its default export.
export = MutationReporter;
