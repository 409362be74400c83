// The watchdog runs this when its owner has died. The arguments are the leaders of the groups that it left.
import { ProcessTree } from './process/process-tree';

for (const leader of process.argv.slice(2).map(Number)) {
  if (Number.isInteger(leader) && leader > 1) new ProcessTree(leader).signal('SIGKILL');
}
