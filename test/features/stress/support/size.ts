/** `STRESS_SCALE=0.01` runs a hundredth of everything. */
export function sized(full: number): number {
  const scale = Number(process.env.STRESS_SCALE ?? 1);
  if (!(scale > 0)) throw new Error(`STRESS_SCALE is a number above 0, not "${process.env.STRESS_SCALE}".`);
  return Math.ceil(full * scale);
}
