export { WatchPlugin as default } from './watch/watch-plugin';
