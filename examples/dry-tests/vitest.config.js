import sluice from "sluice-gpu/vite";

export default { plugins: [sluice()] };
