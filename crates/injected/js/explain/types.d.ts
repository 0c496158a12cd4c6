import type {Probes} from './probes.js';

declare global {
  /** A value for people. `name` is that of its variable or property, and may be empty. */
  interface Shown {
    name: string;
    text: string;
    isString: boolean;
    /** It has no name to tell that it is harmless, and the page does not show it. */
    mayBeSecret: boolean;
    /** The index of the React state that it is. */
    state?: number;
  }

  /** Without `before` and `after` for a function, or an equal object, that was made anew. */
  interface Change {
    name: string;
    before?: Shown;
    after?: Shown;
    isFunction?: boolean;
    isEqual?: boolean;
    /** The index of the React state that it lies in. */
    state?: number;
  }

  /** One of several ways to find a place in the sources. */
  interface Site {
    stack?: string;
    /** An index into the functions that the answer comes with. */
    function?: number;
    file?: string;
    line?: number;
    /** The component or element whose tag is to be looked for in `file`. */
    tag?: string;
    /** For an element: words that its tag or its text may have, which tell it from others. */
    marks?: string[];
  }

  interface Owner {
    name: string;
    /** Where it rendered the element, or the component within it. */
    site: Site;
    isLibrary?: boolean;
    props: Shown[];
    state: Shown[];
    /** How many states of React it has. */
    states?: number;
  }

  interface Handler {
    type: string;
    listener: unknown;
    /** The element that it is on. */
    holder: Element;
    /** Those that the framework passes to it. */
    variables?: Shown[];
  }

  interface Inspection {
    owners: Owner[];
    handlers: Handler[];
    /** What this build or this framework does not give. */
    lacks?: string;
  }

  /** The data of a component, to compare before and after a step. */
  interface Stateful {
    key: object;
    name: string;
    file?: string;
    state: object;
    /** Its function, if it may be a library's. */
    definition?: unknown;
  }

  /** All that tabscope knows of one framework. */
  interface Adapter {
    name: string;
    /** Nothing unless the element is this framework's. */
    inspect(element: Element, keep: (value: unknown) => number): Inspection | undefined;
    /** Has the apps that the page has now report updates and renders. Gives whether there is any. */
    observe?(probes: Probes, elements: Element[]): boolean;
    /** Whether the page has an app whose renders cannot be heard, though the framework has them. */
    isUnheard?(elements: Element[]): boolean;
    states?(elements: Element[]): Stateful[];
  }
}
