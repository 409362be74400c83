// The watchdog runs this when its owner has died. The arguments are the leaders that it left, each as `id@began@mark`.
// Windows has no shell to wait for that, so there this is the watchdog: each line of its input is the whole list.
import { createInterface } from 'node:readline';
import { ProcessTree } from './process/process-tree';
import { endRemains } from './process/windows-tree';

function end(words: readonly string[]): void {
  const leaders = words
    .map((word) => word.split('@'))
    .map(([pid, began = 0, mark]) => ({ pid: Number(pid), began: Number(began), mark: mark || undefined }))
    .filter(({ pid }) => Number.isInteger(pid) && pid > 1);
  if (process.platform === 'win32') void endRemains(leaders);
  else for (const { pid, mark } of leaders) new ProcessTree(pid, mark).signal('SIGKILL');
}

if (process.argv.length > 2) end(process.argv.slice(2));
else {
  let left = '';
  createInterface({ input: process.stdin }).on('line', (line) => (left = line));
  process.stdin.on('error', () => undefined).on('close', () => end(left.split(' ')));
}
