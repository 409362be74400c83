import { ATTRIBUTES, writeBatch, type BatchHead } from './batches';

/** The batch that ends a transaction in a partition. */
export function writeMarker(
  head: Omit<BatchHead, 'attributes' | 'lastOffsetDelta' | 'baseSequence'>,
  isCommitted: boolean,
): Buffer {
  const attributes = ATTRIBUTES.transactional | ATTRIBUTES.control;
  // The key is a version and the verdict. The value is a version and the coordinator's epoch.
  const [key, value] = [Buffer.from([0, 0, 0, Number(isCommitted)]), Buffer.alloc(6)];
  return writeBatch({ ...head, attributes, lastOffsetDelta: 0, baseSequence: -1 }, [
    { timestampDelta: 0, offsetDelta: 0, key, value, headers: [] },
  ]);
}
