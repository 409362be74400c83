import { studentT } from './student-t';

// From SciPy's t.isf.
test.each([
  [0.025, 1, 12.70620474],
  [0.025, 2, 4.30265273],
  [0.0001, 3, 22.20374227],
  [0.025, 4, 2.77644511],
  [0.025, 9, 2.26215716],
  [0.005, 19, 2.86093461],
  [0.025, 1000, 1.96233908],
])('a tail of %s with %i degrees of freedom', (tail, degrees, expected) => {
  expect(studentT(tail, degrees)).toBeCloseTo(expected, 7);
});
