import type { Message } from '@rehearsal/core';
import { FaultBuilder, type Enlisted } from '@rehearsal/faults';
import { sabotageWith } from '../mutants/inject-mutant';
import type { MessageMutant } from '../mutants/message-mutant';
import { MutantFinder } from '../mutants/mutant-finder';
import type { TestName } from '../result/mutation-result';
import { Mailbox } from './mailbox';

/** Undefined until the test runner has begun with the file. */
type TestNow = () => TestName | undefined;

function watch(
  mailbox: Mailbox,
  { trace, tester }: Enlisted,
  ignore: readonly string[],
  testNow: TestNow,
): void {
  const seen = new WeakSet<Message>();
  let current: { readonly name: string | undefined; readonly finder: MutantFinder } | undefined;
  trace.feed.subscribe((message) => {
    if (message === undefined || seen.has(message)) return;
    seen.add(message);
    const test = testNow();
    if (test === undefined) return;
    if (current === undefined || current.name !== test.name)
      current = { name: test.name, finder: new MutantFinder({ ignore, tester, keepsNames: true }) };
    for (const mutant of current.finder.add(message)) mailbox.post({ kind: 'found', test, mutant });
  });
}

function strike(mailbox: Mailbox, { plan }: Enlisted, mutant: MessageMutant, testNow: TestNow): void {
  const told = new Set<string | undefined>();
  sabotageWith((pattern) => new FaultBuilder(plan, pattern), mutant).onFired(() => {
    const test = testNow();
    if (test === undefined || told.has(test.name)) return;
    told.add(test.name);
    mailbox.post({ kind: 'fired', test });
  });
}

/** Inside a test file: carries out the command's order on one run, interceptor or broker. */
export function attachAgent(enlisted: Enlisted, testNow: TestNow): void {
  const mailbox = new Mailbox();
  const { find, mutant } = mailbox.readOrder();
  if (find) watch(mailbox, enlisted, find.ignore, testNow);
  if (mutant) strike(mailbox, enlisted, mutant, testNow);
}
