/** Marks a parameter for which Rust gives an object of the page, and no copy of a value. A node needs no mark. */
type Handle<T> = T;
