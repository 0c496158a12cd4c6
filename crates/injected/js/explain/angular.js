/* Angular, through the `ng` object of its development build. */

import {ancestry, dataOf, own, shownData} from './values.js';

/**
 * @param {any} component
 * @returns {{name: string, file?: string, line?: number}}
 */
function debugInfoOf({constructor}) {
  const {className, filePath, lineNumber} = constructor.ɵcmp?.debugInfo ?? {};
  return {name: className ?? constructor.name.replace(/^_/, ''), file: filePath, line: lineNumber};
}

/** @type {Adapter} */
export const angular = {
  name: 'Angular',

  inspect(element, keep) {
    const [ng, around] = [own(window, 'ng'), ancestry(element)];
    const first = around.find(each => own(each, '__ngContext__') !== undefined);
    if (!first) return undefined;
    if (!ng?.getOwningComponent)
      return {owners: [], handlers: [], lacks: 'This is a production build, which keeps no components.'};
    const owners = [];
    for (
      let component = ng.getOwningComponent(element) ?? ng.getComponent(first);
      component && owners.length < 30;
      component = ng.getOwningComponent(ng.getHostElement(component))
    ) {
      const {name, file, line} = debugInfoOf(component);
      const inputs = new Set(Object.values(component.constructor.ɵcmp?.inputs ?? {}).map(input => [input].flat()[0]));
      const [data, isInput] = [dataOf(component), (/** @type {[string, unknown]} */ [key]) => inputs.has(key)];
      const [props, state] = [data.filter(isInput), data.filter(each => !isInput(each))].map(fields =>
        shownData(Object.fromEntries(fields)),
      );
      owners.push({name, site: {file, line, function: keep(component.constructor)}, props, state});
    }
    const handlers = around.flatMap(holder =>
      ng.getListeners(holder).map((/** @type {any} */ {name, callback}) => ({type: name, listener: callback, holder})),
    );
    return {owners, handlers};
  },

  states(elements) {
    const ng = own(window, 'ng');
    const components = ng?.getComponent
      ? elements.filter(each => own(each, '__ngContext__') !== undefined).flatMap(each => ng.getComponent(each) ?? [])
      : [];
    const isOwn = (/** @type {any} */ component) =>
      component.constructor.ɵcmp?.debugInfo || !components.some(each => each.constructor.ɵcmp?.debugInfo);
    return components
      .slice(0, 500)
      .filter(isOwn)
      .map(component => ({key: component, name: debugInfoOf(component).name, state: component}));
  },
};
