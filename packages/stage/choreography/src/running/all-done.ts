/** Like `Promise.all`, but nothing is still under way when it rejects, so that all of it can be cleaned up. */
export async function allDone<Result>(tasks: readonly Promise<Result>[]): Promise<Result[]> {
  const all = Promise.all(tasks);
  await Promise.allSettled([all, ...tasks]);
  return all;
}
