/** The one place that knows which HTTP statuses report a failure. */
export function isFailureStatus(status: number | undefined): boolean {
  return status !== undefined && status >= 400;
}
