import type { ReplyChecker, ReplyProblem } from '@rehearsal/contract';
import { resolveLimits } from '@rehearsal/core';
import type { WireResponse } from '@rehearsal/http';
import { readEnvelope } from '../envelope/read-envelope';
import { faultElementOf, reasonOf } from '../messages/read-fault';

const LARGEST_BODY = 256 * 2 ** 20;
const NO_ENVELOPE = 'the reply is not a SOAP envelope';

function readProblem(response: WireResponse): ReplyProblem | undefined {
  const envelope = readEnvelope(response, resolveLimits({ maxBodyBytes: LARGEST_BODY }));
  if (!('version' in envelope)) return { isFault: false, text: `${NO_ENVELOPE} (${envelope.problem})` };
  const fault = faultElementOf(envelope);
  return fault && { isFault: true, text: `SOAP fault: ${reasonOf(fault).trim() || 'no reason given'}` };
}

export const replyChecker: ReplyChecker = {
  compile({ mayBeEmpty }) {
    const [envelopeEnd, fault] = [Buffer.from('Envelope>'), Buffer.from('Fault')];
    return (response) => {
      const { body } = response;
      if (body.length === 0 && mayBeEmpty) return undefined;
      return body.includes(envelopeEnd, -32) && !body.includes(fault) ? undefined : readProblem(response);
    };
  },

  script: ({ mayBeEmpty }) => String.raw`(body) => {${mayBeEmpty ? '\n  if (!body) return null;' : ''}
  if (/<([\w.-]+:)?Body\b[^>]*>(\s|<!--[^]*?-->)*<([\w.-]+:)?Fault[\s>/]/.test(body)) {
    const reason = /<(?:faultstring|(?:[\w.-]+:)?Text)\b[^>]*>([^<]*)/.exec(body);
    return { isFault: true, text: 'SOAP fault: ' + (reason ? reason[1].trim() : 'no reason given') };
  }
  return /Envelope\s*>/.test(body) ? null : { isFault: false, text: '${NO_ENVELOPE}' };
}`,
};
