// Steps that capture, launch and dispose graphs. A body is made of the same steps as the program around it.
import { assert } from "chai";

const MOST_GRAPHS = 3;
const MOST_STEPS_IN_BODY = 16;
/** Graphs that launch each other could double in length again and again. */
const MOST_CHANGES = 80;

function launch(program, graph) {
  graph.handle.launch();
  for (const change of graph.changes) program.apply(change);
}

/** Chooses what becomes of each handle that the body has left, and gives the results. */
function endBody(program, body) {
  const results = [];
  program.owners = program.owners.filter((owner) => {
    if (owner.body !== body) return true;
    owner.body = body.outer;
    // What an inner graph has left is kept already.
    if (owner.isKept) return true;
    const fate = program.pick(["result", "result", "temporary", "temporary", "kept"]);
    if (fate === "kept") owner.handle.keep();
    if (fate === "result") results.push(owner);
    return (owner.isKept = fate !== "temporary");
  });
  return results;
}

function capture(program) {
  const outer = program.body;
  if (outer?.outer) return false;
  if (!outer && program.graphs.length >= MOST_GRAPHS) disposeGraph(program);
  const graph = { changes: [], memories: [], outer, results: [] };
  graph.handle = program.gpu.capture(() => {
    program.body = graph;
    for (let steps = 1 + program.below(MOST_STEPS_IN_BODY); steps > 0; steps--) program.step();
    program.body = outer;
    graph.results = endBody(program, graph);
    return graph.results.map(({ handle }) => handle);
  });
  for (const memory of graph.memories) memory.isSpoilt = true;
  program.graphs.push(graph);
  // Some results are used before there is anything in them, and that failure must travel.
  if (outer || program.chance(0.75)) launch(program, graph);
}

function launchGraph(program) {
  const graph = program.pick(program.graphs);
  if (!graph || (program.body && program.body.changes.length + graph.changes.length > MOST_CHANGES)) return false;
  launch(program, graph);
}

/** As a loop of frames does. Only the graph's own launch then locks what it uses against the writes. */
function feedGraph(program) {
  const graph = program.pick(program.graphs);
  if (!graph) return false;
  program.gpu.flush();
  launch(program, graph);
  for (const name of ["write", "write", "write", "writeTexture"]) program.steps[name].take(program);
  launch(program, graph);
}

/** A graph's results end with it, and so do the graphs that its body captured. */
function disposeGraph(program) {
  const graph = program.pick(program.graphs.filter(({ outer }) => !program.body || outer === program.body));
  if (!graph) return false;
  if (!program.body && program.chance(0.5)) launch(program, graph);
  graph.handle.dispose();
  const ended = program.graphs.filter((other) => other === graph || other.outer === graph);
  const results = ended.flatMap(({ results }) => results);
  for (const { handle } of results) assert.isTrue(handle.isDisposed);
  program.graphs = program.graphs.filter((other) => !ended.includes(other));
  program.owners = program.owners.filter((owner) => !results.includes(owner));
}

export const graphSteps = {
  capture: { weight: 3, take: capture },
  launchGraph: { weight: 8, take: launchGraph },
  feedGraph: { weight: 3, take: feedGraph, isRefusedInBody: true },
  disposeGraph: { weight: 1, take: disposeGraph },
};
