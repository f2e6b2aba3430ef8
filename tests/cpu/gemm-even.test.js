import { sweepGemm } from "./support/gemm-sweep.js";

await sweepGemm(0);
