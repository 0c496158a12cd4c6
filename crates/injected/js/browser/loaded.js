/** Gives the document's scheme once it has loaded, or null at once for a blank one. */
async function schemeOnceLoaded() {
  if (document.URL === 'about:blank') return null;
  while (document.readyState !== 'complete') {
    await new Promise(resolve => document.addEventListener('readystatechange', resolve, {once: true}));
  }
  return location.protocol;
}
