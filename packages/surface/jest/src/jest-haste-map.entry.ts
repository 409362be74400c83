import { HasteMap } from './watch/haste-map';

// jest takes the module itself for the class.
export = HasteMap;
