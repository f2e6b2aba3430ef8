// The suites that hold on both backends. Each takes the test runner's `describe` and `it`, and a runtime's options.
export { argumentsSuite } from "./arguments.js";
export { bindingsSuite } from "./bindings.js";
export { buffersSuite } from "./buffers.js";
export { crashesSuite } from "./crashes.js";
export { endingSuite } from "./ending.js";
export { inFlightSuite } from "./in-flight.js";
export { launchesSuite } from "./launches.js";
export { modelSuite } from "./model.js";
export { orderingSuite } from "./ordering.js";
export { profilesSuite } from "./profiles.js";
export { refusalsSuite } from "./refusals.js";
export { rehearsalSuite } from "./rehearsal.js";
export { texturesSuite } from "./textures.js";
export { tunablesSuite } from "./tunables.js";
export { uploadsSuite } from "./uploads.js";
