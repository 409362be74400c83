import type { Era } from '@rehearsal/core';
import { BrokerPeriod } from '../recording/recorded-event';

/** Where a broker stands between its resets. */
export class Periods {
  isStopping = false;
  /** The trace's era after our last reset. */
  era: Era | undefined;

  constructor(public current: BrokerPeriod) {}

  end(isStopping: boolean): void {
    this.isStopping = isStopping;
    this.current.close();
  }

  begin(): void {
    const { trace, faults } = this.current;
    this.current = new BrokerPeriod(trace, faults);
    this.era = trace.era;
  }
}
