import { citedBy, citing, type Problem } from '@rehearsal/core';
import { indent, plural, VerificationError } from '@rehearsal/support';

/** One way in which a service fails its role. */
export interface RoleFinding {
  readonly check: 'interface' | 'behaviour' | 'events' | 'protocol';
  /** An operation with a field's path, a test's name, or a branch of the model. */
  readonly subject: string;
  readonly message: string;
}

export function findingOf(
  check: RoleFinding['check'],
  subject: string,
  problems: readonly Problem[],
): RoleFinding {
  return citing({ check, subject, message: problems.map(String).join('\n\n') }, problems.flatMap(citedBy));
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
