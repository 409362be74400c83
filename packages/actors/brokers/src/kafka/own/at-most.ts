import { clock } from '@rehearsal/support';

/** Resolves to undefined if the work takes longer, and leaves it to end with its connection. */
export function atMost<Result>(time: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(time, () => resolve(undefined));
    void work.then(resolve, reject).finally(cancel);
  });
}
