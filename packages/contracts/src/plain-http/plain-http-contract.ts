import { UsageError, type Limits } from '@rehearsal/core';
import type { Contract } from '../contract';

export function plainHttpContract(limits: Limits): Contract {
  throw new UsageError(`HTTP without a contract is not supported yet (${limits.maxBodyBytes} bytes).`);
}
