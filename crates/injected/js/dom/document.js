/* The document itself, for Rust. */

export function documentNode() {
  return document;
}

export function documentOrigin() {
  return self.origin;
}
