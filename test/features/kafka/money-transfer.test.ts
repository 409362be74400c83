import { runExampleTests } from '../../support/example-tests';

process.env.REHEARSAL_TEST_PROTOCOL = 'kafka';
runExampleTests('money-transfer');
