import type { Findings } from '@rehearsal/contract';
import type { OperationModel } from '../model/operation-model';
import { credentialAt } from '../model/read-security';

function describe(choices: readonly (readonly string[])[]): string {
  return choices.map((credentials) => credentials.join(' and ')).join(', or ');
}

/** Each way to get in must still be one. A caller may also send a key as a required parameter. */
export function compareSecurity(findings: Findings, expected: OperationModel, actual: OperationModel): void {
  const { security: demands = [] } = actual;
  if (demands.length === 0) return;
  const sentAnyway = expected.parameters
    .filter(({ isRequired }) => isRequired)
    .map(({ location, name }) => credentialAt(location, name));
  for (const sent of expected.security?.length ? expected.security : [[]]) {
    const isSent = (credential: string): boolean =>
      sent.includes(credential) || sentAnyway.includes(credential);
    if (demands.some((demand) => demand.every(isSent))) continue;
    const allows = sent.length === 0 ? 'no credentials' : `${describe([sent])} alone`;
    findings.add('request.security', `allows ${allows}`, `requires ${describe(demands)}`);
  }
}
