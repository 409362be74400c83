import { FORMAT_OPTION_NAMES } from '@rehearsal/contract';
import type { Headers } from '@rehearsal/core';
import { checkGrpcCompression, hasMetadata } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import { whyTooLargeForHttp2 } from '@rehearsal/transport';
import type { CheckedOptions } from '../mock-response';

function whyNoMetadata(name: string, value: string): string | undefined {
  if (!hasMetadata({ [name]: value })) return "is the protocol's own. Use replyWithFault or compress";
  if (!/^[\w.-]+$/.test(name)) return 'may have only letters, digits, "-", "_" and "." in its name';
  if (name.endsWith('-bin'))
    return /^[A-Za-z\d+/]*={0,2}$/.test(value) ? undefined : 'holds bytes, so it is a Buffer or base64';
  return /^[ -~]*$/.test(value) ? undefined : 'is printable ASCII. For other bytes, end its name in -bin';
}

/** gRPC's clients drop such metadata, or fail the call. */
function checkMetadata(fields: Headers): void {
  for (const [name, values = []] of Object.entries(fields)) {
    const problem = [values]
      .flat()
      .map((value) => whyNoMetadata(name, value))
      .find(Boolean);
    if (problem)
      throw new UsageError(`The metadata "${name}" ${problem}. To send it anyway, set validate: false.`);
  }
}

/** Refuses what no gRPC reply can have. */
export function checkGrpcOptions(options: CheckedOptions): void {
  const { compress, status = 200, headers = {}, trailers = {}, validate } = options;
  checkGrpcCompression(compress);
  if (status !== 200)
    throw new UsageError(
      `A gRPC reply's HTTP status is 200, not ${status}. Write replyWithFault('NOT_FOUND').`,
    );
  const foreign = FORMAT_OPTION_NAMES.find((name) => options[name] !== undefined);
  if (foreign) throw new UsageError(`A gRPC reply has no ${foreign}.`);
  for (const fields of [headers, trailers]) {
    const excess = whyTooLargeForHttp2(fields);
    if (excess) throw new UsageError(`The metadata cannot be sent. ${excess}`);
    if (validate !== false) checkMetadata(fields);
  }
}
