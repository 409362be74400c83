/** To whole cents, so that sums of decimals do not drift. */
export function rounded(amount: number): number {
  return Math.round(amount * 100) / 100;
}
