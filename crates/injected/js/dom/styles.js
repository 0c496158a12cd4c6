/* What the computed style of one element says about whether it hides, clips and positions things. It needs no DOM. */

/** @param {string} position */
export function isOutOfFlow(position) {
  return position === 'absolute' || position === 'fixed';
}

/**
 * Whether its content flows in the lines around it, with no box of its own to clip or to transform.
 * @param {string} display
 */
export function isInline(display) {
  return display === 'inline' || display === 'contents' || display.startsWith('ruby');
}

/** @param {string} overflow */
export function isScrolling(overflow) {
  return overflow === 'auto' || overflow === 'scroll';
}

/**
 * Whether it cuts off what sticks out, and lets no person scroll to that.
 * @param {string} overflow
 */
export function isCutting(overflow) {
  return overflow === 'hidden' || overflow === 'clip';
}

/**
 * Whether it cuts off or scrolls what sticks out of its box, along some axis.
 * @param {CSSStyleDeclaration} style
 */
export function limitsOverflow(style) {
  if (style.overflow === 'visible') return false;
  const {display} = style;
  return !isInline(display) && !/^table-(row|column|header|footer)/.test(display);
}

/**
 * Whether a descendant with this `position` is placed and clipped by the element, or else escapes it.
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
export function holdsPosition(style, position) {
  if (!isOutOfFlow(position)) return true;
  const {display} = style;
  if (display === 'contents') return false;
  if (position === 'absolute' && style.position !== 'static') return true;
  if (style.filter !== 'none' || style.backdropFilter !== 'none') return true;
  if (isInline(display)) return false;
  return (
    isTransformed(style) ||
    style.rotate !== 'none' ||
    style.perspective !== 'none' ||
    style.contentVisibility !== 'visible' ||
    /layout|paint|strict|content/.test(style.contain) ||
    /transform|translate|scale|rotate|perspective|filter/.test(style.willChange)
  );
}

/**
 * Whether it may be drawn at another place or size than it is laid out at.
 * @param {CSSStyleDeclaration} style
 */
export function isTransformed(style) {
  return style.transform !== 'none' || style.translate !== 'none' || style.scale !== 'none';
}

/** @param {CSSStyleDeclaration} style */
export function isTransparent(style) {
  return style.opacity === '0' && style.display !== 'contents';
}

/** @param {CSSStyleDeclaration} style */
export function isFilteredAway(style) {
  return style.filter.includes('opacity(0)');
}

/**
 * Whether `clip` or `clip-path` leaves next to nothing of it, as for text that is only for screen readers.
 * @param {CSSStyleDeclaration} style
 */
export function isClippedAway(style) {
  if (/^(inset\((50|100)%\)|circle\(0(px|%)[ )])/.test(style.clipPath)) return true;
  return isOutOfFlow(style.position) && /^rect\((\dpx, ){3}\dpx\)$/.test(style.clip);
}

/**
 * Whether it and all within it take their room, but leave too little on the screen for their layout to matter.
 * @param {CSSStyleDeclaration} style
 */
export function isConcealed(style) {
  const MIN_OPACITY = 0.05;
  return (
    (Number(style.opacity) < MIN_OPACITY || isFilteredAway(style) || isClippedAway(style)) &&
    style.display !== 'contents'
  );
}

/**
 * From 0 for a transparent colour to 1.
 * @param {string} colour As it is computed.
 */
export function opacityOf(colour) {
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}
