import { runTask } from "../tasks/index.js";

addEventListener("message", async ({ data: { task, request } }) => postMessage(await runTask(task, request)));
