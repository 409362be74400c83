import { analyseRules, anyOf, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { coolerOff, coolerOn, cooling, observersNotified, thresholdPassed } from './cooler';

test('the cooler and the observers may react in either order', async () => {
  await expect(Trace.from([coolerOff, thresholdPassed, coolerOn, observersNotified])).toSatisfyRule(cooling);
  await expect(Trace.from([coolerOff, thresholdPassed, observersNotified, coolerOn])).toSatisfyRule(cooling);
});

test('observers who are not told are a violation', () => {
  const { verdict, message } = cooling.check(Trace.from([coolerOff, thresholdPassed, coolerOn]));
  expect(verdict).toBe('violated');
  expect(message).toContain('Missing "notified"');
});

test('a cooler that was already turned on proves nothing', () => {
  expect(cooling.check(Trace.from([coolerOff, coolerOn, thresholdPassed])).verdict).toBe('vacuous');
});

test('a thermostat can be synthesised from the rule', () => {
  const { controller } = analyseRules(cooling).controllable({
    environment: anyOf(coolerOff, thresholdPassed),
  });
  const thermostat = controller!.start();

  expect(thermostat.send(coolerOff)).toEqual([]);
  const reaction = thermostat.send(thresholdPassed).map(({ operation }) => operation);
  expect(reaction.sort()).toEqual(['coolerOn', 'observersNotified']);
  expect(thermostat.send(thresholdPassed)).toEqual([]);
});
