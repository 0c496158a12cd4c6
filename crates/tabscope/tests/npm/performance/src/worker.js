function crunchPrimes() {
  for (const end = performance.now() + 600; performance.now() < end; );
}

self.crunchPrimes = crunchPrimes;
onmessage = () => postMessage(crunchPrimes());
