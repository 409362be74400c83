import type { KafkaContext } from '../kafka-context';
import type { Bound, PartitionBook } from '../log-book';

/** The broker has appended a record, which is still in flight. */
export function place({ host, log }: KafkaContext, book: PartitionBook, offset: number, entry: Bound): void {
  const { event, recorded, transaction, onlyFor } = entry;
  log.appended(book, offset);
  if (onlyFor) return book.enter(offset, entry);
  recorded.place(book.partition, offset);
  book.enter(offset, entry);
  if (transaction?.state === 'open') transaction.add({ book, offset, entry });
  else if (transaction?.state === 'aborted') recorded.abort();
  else host.offerToMocks(recorded, event);
}
