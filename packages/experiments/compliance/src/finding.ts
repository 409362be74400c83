import { citedBy, citing, formatMessages, type Message, type Problem } from '@rehearsal/core';
import { indent, plural, VerificationError } from '@rehearsal/support';

/** One way in which a service fails its role. */
export interface RoleFinding {
  readonly check: 'interface' | 'behaviour' | 'events' | 'protocol';
  /** An operation with a field's path, a test's name, or a branch of the model. */
  readonly subject: string;
  readonly message: string;
}

/** The messages that the problems speak of, each after its request. */
function listCited(cited: readonly Message[]): string | undefined {
  const messages = [...new Set(cited.flatMap((message) => [message.opener, message]))];
  return messages.length === 0 ? undefined : `Messages:\n${formatMessages(messages)}`;
}

/** @param timeline A check records in a trace of its own, so no test runner can add its messages to the failure. */
export function findingOf(
  check: RoleFinding['check'],
  subject: string,
  problems: readonly Problem[],
  timeline?: string,
): RoleFinding {
  const cited = problems.flatMap(citedBy);
  const paragraphs = [...problems, timeline ?? listCited(cited) ?? []].flat();
  return citing({ check, subject, message: paragraphs.map(String).join('\n\n') }, cited);
}

const HEADINGS = {
  interface: 'Interface',
  behaviour: 'Behaviour',
  events: 'Events',
  protocol: 'Protocol',
} as const;

function formatFindings(findings: readonly RoleFinding[]): string[] {
  return Object.entries(HEADINGS).flatMap(([check, heading]) => {
    const lines = findings
      .filter((finding) => finding.check === check)
      .map(({ subject, message }) => `${subject}\n${indent(message)}`);
    return lines.length === 0 ? [] : [`${heading}:\n${indent(lines.join('\n'))}`];
  });
}

/** A service does not play its role. */
export class RoleError extends VerificationError {
  override name = 'RoleError';
  readonly findings: readonly RoleFinding[];

  /** @internal */
  constructor(service: string, role: string, findings: readonly RoleFinding[]) {
    const headline = `${service} does not play the role "${role}": ${plural(findings.length, 'finding')}.`;
    super([headline, ...formatFindings(findings)].join('\n\n'));
    this.findings = findings;
    citing(this, findings.flatMap(citedBy));
  }
}
