import { startTask } from "../tasks/index.js";

let current;

addEventListener("message", async ({ data: { task, request, handed } }) => {
  if (task) current = startTask(task, request);
  postMessage(await current.next(handed));
});
