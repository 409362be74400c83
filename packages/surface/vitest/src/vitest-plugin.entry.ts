export { rehearsalWatch, type WatchOptions, type WatchPlugin } from './watch-plugin';
