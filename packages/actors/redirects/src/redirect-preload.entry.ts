// Loaded into each of a service's Node processes and threads, by NODE_OPTIONS.
import { redirectConnections } from './node/connections';
import { moveListening } from './node/listening';
import { answerLookups } from './node/lookups';
import { TABLE_VARIABLE, type RedirectTable } from './table';

const text = process.env[TABLE_VARIABLE];
if (text) {
  const table = JSON.parse(text) as RedirectTable;
  redirectConnections(table, answerLookups(table), moveListening(table));
}
