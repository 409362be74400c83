import type { DescMethod } from '@bufbuild/protobuf';
import type { Findings } from '@rehearsal/contract';
import { MessageComparison } from './message-comparison';

const KINDS: Readonly<Record<DescMethod['methodKind'], string>> = {
  unary: 'streams nothing',
  server_streaming: 'streams the replies',
  client_streaming: 'streams the requests',
  bidi_streaming: 'streams both ways',
};

/** Finds what a caller that was built for `expected` would lose or be refused, if the server had `actual`. */
export function compareMethods(findings: Findings, expected: DescMethod, actual: DescMethod): void {
  if (expected.methodKind !== actual.methodKind)
    findings.add('', KINDS[expected.methodKind], KINDS[actual.methodKind]);
  new MessageComparison(findings, 'request').run(expected.input, actual.input);
  new MessageComparison(findings, 'response').run(expected.output, actual.output);
}
