import { useChoreography } from 'choreo-rehearsal/jest';
import { DESCRIPTOR } from './directory';
import { messageRelations } from './relations/over-messages';
import { publishedRelations } from './relations/published';

const run = useChoreography(DESCRIPTOR);

test.each([...publishedRelations(run), ...messageRelations(run)])('$name', async (claim) => {
  await expect(claim).toHold({ runs: 2 });
});
