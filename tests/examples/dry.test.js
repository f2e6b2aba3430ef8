// The examples' own tests that need nothing but Node.
import "../../examples/blur/blur.test.js";
