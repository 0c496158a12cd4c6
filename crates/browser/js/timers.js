/**
 * Runs in the page's own world, before its scripts. It replaces nothing: during an action, the debugger calls it from
 * breakpoints on the browser's timer functions, which is the only way to learn of a timer without wrapping them.
 * @param {string} binding Also the name of the symbol under which the breakpoints find it.
 */
function prepareTimerReports(binding) {
  /** @type {((payload: string) => void) | undefined} */
  const send = Reflect.get(globalThis, binding);
  Reflect.deleteProperty(globalThis, binding);
  if (!send || Symbol.for(binding) in Reflect || matchMedia('(scripting: none)').matches) return;

  const MAX_DELAY = 10_000;
  const INPUT = /^(pointer|mouse|touch|key|focus|drag|before)|^(click|dblclick|contextmenu|input|change|blur|submit|reset|drop|paste|wheel|scroll|toggle|close|cancel|hashchange|popstate|transitionend)$/;
  const natives = {setTimeout, setInterval, clearTimeout, clearInterval};
  const [set, clear] = [setTimeout.bind(window), clearTimeout.bind(window)];
  const currentEvent = Reflect.getOwnPropertyDescriptor(window, 'event')?.get?.bind(window);
  /**
   * The two timers of ours that fire just before and just after each of the page's, by the id of that one.
   * @type {Map<unknown, number[]>}
   */
  const escorts = new Map();

  /**
   * A listener within a shadow tree gets no `window.event`.
   * @type {WeakRef<Event> | undefined}
   */
  let lastInput;
  for (const type of ['pointerdown', 'click', 'keydown', 'input']) {
    addEventListener(type, event => void (lastInput = new WeakRef(event)), {capture: true, passive: true});
  }

  // The observers of sizes are told in the frame of the event, and without one of their own.
  let resizedAt = -Infinity;
  addEventListener('resize', event => void (resizedAt = event.timeStamp), {capture: true, passive: true});

  const runningTask = () => {
    const type = currentEvent?.()?.type ?? '';
    return INPUT.test(type) || performance.now() - resizedAt < 100 || lastInput?.deref()?.eventPhase ? 'input' : type === 'message' ? 'message' : 'other';
  };

  /** @param {IArguments} args */
  const onSet = args => {
    const delay = typeof args[1] === 'number' || typeof args[1] === 'string' ? Math.max(0, Math.trunc(+args[1]) || 0) : 0;
    if (delay > MAX_DELAY) return;
    const before = set(() => escorts.delete(id) && send(`firing ${id}`), delay);
    // Ids count up, and the page's call has not begun yet.
    const id = before + 2;
    send(`set ${id} ${delay} ${runningTask()}`);
    // Set last, so that no delay comes between it and the page's. A deeply nested timer waits 4 ms at least.
    escorts.set(id, [before, set(() => send(`over ${id}`), Math.max(delay, 4) + 2)]);
  };

  /** @param {IArguments} args */
  const onClear = args => {
    escorts.get(args[0])?.forEach(id => clear(id));
    if (escorts.delete(args[0])) send(`over ${args[0]}`);
  };

  // Nothing else tells that a page has asked for a permission.
  const askers = {
    askPosition: navigator.geolocation?.getCurrentPosition,
    askPositions: navigator.geolocation?.watchPosition,
    askNotifications: globalThis.Notification?.requestPermission,
    askMedia: navigator.mediaDevices?.getUserMedia,
    askClipboard: navigator.clipboard?.readText,
  };
  const query = navigator.permissions?.query.bind(navigator.permissions);
  /**
   * @param {IArguments} args
   * @param {string} asker
   */
  const onAsk = (args, asker) => {
    const media = [args[0]?.video && 'camera', args[0]?.audio && 'microphone'].filter(Boolean);
    const names = {askMedia: media, askNotifications: ['notifications'], askClipboard: ['clipboard-read']}[asker] ?? ['geolocation'];
    for (const name of names) query?.({name}).then(({state}) => state === 'granted' || send(`lacks ${name}`), () => {});
  };

  Reflect.defineProperty(Reflect, Symbol.for(binding), {value: {natives: {...natives, ...askers}, onSet, onClear, onAsk}});
}
