import path from 'node:path';
import { generatedTests } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { INPUTS, REFUSED_INPUTS } from './inputs';
import { RELATIONS } from './relations';

const run = useChoreography(path.join(__dirname, '..', 'matrix.yaml'));

test('every generated request gets a valid reply, and the relations hold', async () => {
  await expect(
    generatedTests(run.client('matrix'), {
      inputs: INPUTS,
      refusedInputs: REFUSED_INPUTS,
      relations: RELATIONS,
    }),
  ).toHold({ runs: 10 });
});
