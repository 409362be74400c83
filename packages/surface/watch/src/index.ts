export { affectedTests, type Suite } from './affected-tests';
export { changedInGit } from './changed-in-git';
export { isInside, isNoise, isSource, statsOf, textOf } from './file-kinds';
export { listFiles } from './list-files';
export { Territory } from './territory';
export { WatchSession } from './watch-session';
