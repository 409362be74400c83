import type { KafkaContext } from '../kafka-context';
import type { Follower } from '../tap/follower';

/** The run's turn at the user's Kafka, and what it has made there. */
export class Estate {
  readonly followers: Follower[] = [];

  constructor(readonly context: KafkaContext) {}

  async lineUp(): Promise<void> {}

  async turn(): Promise<void> {}

  async moveIn(): Promise<void> {}

  /** What must be found out before the run first writes to a topic, if anything. */
  vet(_topic: string): Promise<unknown> | undefined {
    return undefined;
  }

  /** Whether an earlier run put the record there. */
  isLeftOver(_topic: string, _partition: number, _offset: number): boolean {
    return false;
  }

  async moveOut(): Promise<void> {}

  async leave(): Promise<void> {}
}
