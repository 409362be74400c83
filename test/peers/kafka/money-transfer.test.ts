import { runExampleTests } from '../../support/example-tests';
import { KAFKA } from './setup/cluster';

process.env.REHEARSAL_TEST_BROKER = KAFKA.url;
// Each of these enacts the system once. The others would make and delete its topics for every test.
runExampleTests('money-transfer', ['transfers.test.ts', 'relations.test.ts']);
