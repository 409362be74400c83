import type { ReplyChecker } from '@rehearsal/contract';
import { grpcStatusOf } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';

export const replyChecker: ReplyChecker = {
  compile:
    ({ mayBeEmpty }) =>
    (response) => {
      const { code, problem } = grpcStatusOf(response);
      if (code !== 'OK') return { isFault: problem === undefined, text: problem ?? code };
      return mayBeEmpty || response.body.length > 0 ? undefined : { isFault: false, text: 'no message' };
    },
  script() {
    throw new UsageError(
      "k6's HTTP client reads no trailers, so it cannot send gRPC. Use the built-in generator.",
    );
  },
};
