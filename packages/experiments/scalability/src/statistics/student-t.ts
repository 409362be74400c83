/** The chance that |T| is below tan(angle)·√degrees. For whole degrees of freedom the series is finite. */
function centralChance(angle: number, degrees: number): number {
  const isOdd = degrees % 2 === 1;
  const cosine = Math.cos(angle);
  let term = isOdd ? cosine : 1;
  let sum = 0;
  for (let power = isOdd ? 1 : 0; power <= degrees - 2; power += 2) {
    sum += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
}

/** The value that Student's t exceeds with the chance `tail`, which is below a half. */
export function studentT(tail: number, degrees: number): number {
  let [low, high] = [0, Math.PI / 2];
  for (let round = 0; round < 60; round++) {
    const middle = (low + high) / 2;
    if (centralChance(middle, degrees) < 1 - 2 * tail) low = middle;
    else high = middle;
  }
  return Math.tan(low) * Math.sqrt(degrees);
}
