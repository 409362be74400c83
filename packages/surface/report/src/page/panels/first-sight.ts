/** An element has no size until it is on the page and unfolded, so whatever scrolls it waits for that. */
export function atFirstSight(element: Element, act: () => void): void {
  const observer = new ResizeObserver(() => {
    if (element.clientWidth === 0) return;
    observer.disconnect();
    requestAnimationFrame(act);
  });
  observer.observe(element);
}

/** Scrolls the frame alone, and not the page around it. */
export function centreIn(frame: Element, target: Element | null | undefined): void {
  const [box, room] = [target?.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (!box) return;
  const spare = (outer: number, inner: number): number => Math.max(0, outer - inner) / 2;
  frame.scrollBy(
    box.x - room.x - spare(room.width, box.width),
    box.y - room.y - spare(room.height, box.height),
  );
}
