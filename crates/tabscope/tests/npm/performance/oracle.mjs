// Prints what DevTools' own engine finds in a saved trace.
import "core-js/actual/iterator/index.js"; // The engine needs iterator helpers, which Node 20 lacks.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import "@paulirish/trace_engine/analyze-trace.mjs";
import { TraceModel } from "@paulirish/trace_engine";

/** The part of DevTools' source map class that the engine uses, for maps that give each line to the next source. */
function lineMap({ sources, mappings }) {
  const oneSourcePerLine = /^AAAA(;ACAA)*$/.test(mappings);
  const lines = oneSourcePerLine ? sources.map((sourceURL, lineNumber) => ({ sourceURL, lineNumber, columnNumber: 0 })) : [];
  return { url: () => "", sourceURLs: () => sources, mappings: () => lines };
}

const path = process.argv[2];
const bytes = readFileSync(path);
const { traceEvents, metadata } = JSON.parse(path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
const model = TraceModel.Model.createWithAllHandlers();
const resolveSourceMap = async ({ cachedRawSourceMap }) => cachedRawSourceMap && lineMap(cachedRawSourceMap);
await model.parse(traceEvents, { metadata, resolveSourceMap });

const sets = [...model.parsedTrace().insights.values()].map(({ id, model, modelErrors }) => ({
  id,
  lcp: model.LCPBreakdown?.lcpMs,
  inp: model.INPBreakdown.longestInteractionEvent?.dur / 1000,
  cls: model.CLSCulprits.worstCluster?.clusterCumulativeScore ?? 0,
  states: Object.fromEntries(Object.entries(model).map(([name, { state }]) => [name, state])),
  errors: Object.entries(modelErrors).map(([name, error]) => `${name}: ${error}`),
}));
console.log(JSON.stringify(sets));
