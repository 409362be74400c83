import { Broker } from 'choreo-rehearsal';
import { expectVolume } from '../../../features/brokers/expect-volume';
import { useBroker } from '../../../features/brokers/use-broker';

const stage = useBroker({}, () => new Broker().start());

test('none of 100,000 events is lost, repeated or reordered', () => expectVolume(stage, 100_000), 300_000);
