import { bodyMisfits } from '@rehearsal/contract';
import type { MessagePattern, Violation } from '@rehearsal/core';
import { checkPartial } from '@rehearsal/shapes';
import { isAsymmetricMatcher, isPlainObject } from '@rehearsal/support';
import { recordedBodyShape } from './event-types';
import type { RequestMessage } from './request-message';

/** Why no request could match a pattern for messages. */
export function requestMisfits(request: RequestMessage, pattern: MessagePattern): Violation[] {
  const misfits = bodyMisfits([recordedBodyShape(request)], pattern.body);
  for (const location of ['path', 'query'] as const) {
    const given = pattern[location];
    if (!isPlainObject(given) || isAsymmetricMatcher(given)) continue;
    for (const [, value, codec] of request.parameters[location].given(given, misfits)) {
      if (codec && codec.outline.types.size > 0)
        misfits.push(...checkPartial(codec.shape(), value, codec.place));
    }
  }
  return misfits;
}
