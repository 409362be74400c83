import { rule } from 'choreo-rehearsal';

export const coolerOff = { operation: 'coolerOff' };
export const coolerOn = { operation: 'coolerOn' };
export const thresholdPassed = { operation: 'thresholdPassed' };
export const observersNotified = { operation: 'observersNotified' };

/** Nothing orders `on` and `notified`, so either may come first. */
export const cooling = rule({
  name: 'heat turns the cooler on and notifies the observers',
  when: {
    points: { off: coolerOff, hot: thresholdPassed },
    order: [{ from: 'off', to: 'hot', without: coolerOn }],
  },
  require: [
    {
      points: { on: coolerOn, notified: observersNotified },
      order: [
        { from: 'hot', to: 'on' },
        { from: 'hot', to: 'notified' },
      ],
    },
  ],
});
